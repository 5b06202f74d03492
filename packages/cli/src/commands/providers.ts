import type { Command } from '@commander-js/extra-typings';
import type { NewProvider } from '@farero/sdk';
import { examples } from '../arguments/examples.ts';
import type { NamesIn } from '../arguments/flags.ts';
import { each, settings } from '../arguments/values.ts';
import { catchSignals } from '../driving/signals.ts';
import type { Select } from '../job.ts';
import { Stopped } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { printNote } from '../output/notices.ts';
import { providerAdded, providerList } from '../views/providers.ts';

export function defineProviders(program: Command, select: Select): void {
  const group = program
    .command('providers')
    .description('choose the agent programs that runs may use')
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(['providers add claude', 'Add Claude Code'], ['providers list', 'See its models']),
    );

  group
    .command('add')
    .description('add an agent and learn its models, or add the browser')
    .usage('[options] <NAME> [-- COMMAND...]')
    .argument('<NAME>', 'claude, codex, gemini, opencode or browser; with COMMAND, any name')
    .argument('[COMMAND...]', 'any agent that speaks ACP, with its arguments')
    .option('--profile <AGENT>', 'which of those four it is, if NAME does not say or COMMAND is given')
    .option('--install', 'install and use the tested release, even if you have the program')
    .option('--env <VAR=VALUE>', 'set this variable for the agent; not for keys (repeatable)', settings)
    .option('--pass-env <VAR>', 'let the agent see this variable of yours (repeatable)', each)
    .option('--host <HOST[:PORT]>', 'let the agent reach this host in any role (repeatable)', each)
    .option('--writable <DIR>', 'let the agent change this folder in any role (repeatable)', each)
    .option('--model <ID>', 'a model, for an agent that does not name its own (repeatable)', each)
    .option('--executable <PATH>', 'for browser: the Chromium or Chrome to use')
    .addHelpText(
      'after',
      examples(
        ['providers add codex', 'Use your Codex login'],
        ['providers add browser', 'Let the roles that need a browser use your Chromium'],
        ['providers add mine -- my-agent --acp', 'Add any ACP agent'],
        [
          'providers add mine --pass-env MY_API_KEY --model m1 -- node agent.mjs',
          'Give it a key, and name its model',
        ],
      ),
    )
    .action((name, command, { host, model, ...sameNames }) =>
      select(async ({ farero }) => {
        // Signals are caught so that a partial download is cleared away.
        const { signal, caught } = catchSignals();
        const provider = await farero.providers
          .add(name, {
            ...(sameNames satisfies NamesIn<typeof sameNames, NewProvider>),
            command: command.length > 0 ? command : undefined,
            hosts: host,
            models: model,
            onProgress: printNote,
            signal,
          })
          .catch((error: unknown) => {
            const stoppedBy = caught();
            throw stoppedBy === undefined ? error : new Stopped(stoppedBy);
          });
        return { fields: { provider }, stdout: providerAdded(provider) };
      }),
    );

  group
    .command('remove')
    .description('remove a provider from your settings')
    .argument('<NAME>', 'the provider')
    .addHelpText('after', examples(['providers remove mine', 'Stop using an agent']))
    .action((name) =>
      select(async ({ farero }) => {
        await farero.providers.remove(name);
        return { fields: { name }, stdout: [line(`Removed the provider ${name}.`)] };
      }),
    );

  group
    .command('list')
    .description('list the providers and their models')
    .addHelpText('after', examples(['providers list', 'See which models roles can run on']))
    .action(() =>
      select(async ({ farero }) => {
        const providers = await farero.providers.list();
        return { fields: { providers }, ...providerList(providers) };
      }),
    );
}
