import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { each } from './values.ts';

export function defineProviders(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/providers.ts'));
  const group = program
    .command('providers')
    .description('choose the agent programs that runs may use')
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(
        ['providers add mine -- my-agent --acp', 'Add an ACP agent'],
        ['providers list', 'See its models'],
      ),
    );

  group
    .command('add')
    .description('add an agent that speaks ACP, and learn its models')
    .usage('[options] <NAME> -- <COMMAND...>')
    .argument('<NAME>', 'what to call it')
    .argument('[COMMAND...]', 'the program that starts it, with its arguments')
    .option('--pass-env <VAR>', 'let the agent see this variable of yours (repeatable)', each)
    .option('--model <ID>', 'a model, for an agent that does not name its own (repeatable)', each)
    .addHelpText(
      'after',
      examples(
        ['providers add mine -- my-agent --acp', 'Add an agent'],
        [
          'providers add mine --pass-env MY_API_KEY --model m1 -- node agent.mjs',
          'Give it a key, and name its model',
        ],
      ),
    )
    .action((name, command, flags) => call(({ add }) => add(name, command, flags)));

  group
    .command('remove')
    .description('remove a provider from your settings')
    .argument('<NAME>', 'the provider')
    .addHelpText('after', examples(['providers remove mine', 'Stop using an agent']))
    .action((name) => call(({ remove }) => remove(name)));

  group
    .command('list')
    .description('list the providers and their models')
    .addHelpText('after', examples(['providers list', 'See which models roles can run on']))
    .action(() => call(({ list }) => list()));
}
