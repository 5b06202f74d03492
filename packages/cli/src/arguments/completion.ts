import { Argument, type Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';

export function defineCompletion(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/completion.ts'));
  program
    .command('completion')
    .description('print a script that completes commands and flags')
    .addArgument(new Argument('<SHELL>').choices(['bash', 'zsh', 'fish']))
    .addHelpText(
      'after',
      examples(
        ['completion bash > ~/.local/share/bash-completion/completions/farero', 'Set it up for bash'],
        ['completion fish > ~/.config/fish/completions/farero.fish', 'Set it up for fish'],
      ),
    )
    .action((shell) => call(({ completion }) => completion(program, shell)));
}
