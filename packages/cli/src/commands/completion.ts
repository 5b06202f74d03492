import { Argument, type Command, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { examples } from '../arguments/examples.ts';
import type { Select } from '../job.ts';
import { paragraph } from '../output/blocks.ts';
import { SCRIPTS, type Offer } from '../views/completion-scripts.ts';

export function defineCompletion(program: Command, select: Select): void {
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
    .action((shell) =>
      select(() => {
        const script = SCRIPTS[shell](offersOf(program, program.name()));
        return Promise.resolve({ fields: { script }, stdout: [paragraph(script)] });
      }),
    );
}

function offersOf(command: CommandUnknownOpts, place: string): Offer[] {
  const help = command.createHelp();
  const options = help.visibleOptions(command);
  const names = [
    ...help.visibleCommands(command).map((below) => below.name()),
    ...(command.registeredArguments[0]?.argChoices ?? []),
  ];
  return [
    { place, names, flags: options.map(nameOf) },
    ...options
      .filter(({ required }) => required)
      .map((option) => ({ place: `${place} ${nameOf(option)}`, names: option.argChoices ?? [], flags: [] })),
    ...command.commands.flatMap((below) => offersOf(below, `${place} ${below.name()}`)),
  ];
}

function nameOf({ long, short = '' }: { long?: string; short?: string }): string {
  return long ?? short;
}
