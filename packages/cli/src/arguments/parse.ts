import { Command, CommanderError } from '@commander-js/extra-typings';
import { codeOf, FareroError, own, quote } from '@farero/base';
import { engineVersion } from '@farero/sdk';
import type { Job } from '../outcome.ts';
import { stderr, stdout } from '../output/channel.ts';
import { defineCompletion } from './completion.ts';
import type { Select } from './define.ts';
import { defineDemo } from './demo.ts';
import { defineDoctor } from './doctor.ts';
import { examples } from './examples.ts';
import { defineMcp } from './mcp.ts';
import { addOperationFlag, operationOf } from './operations.ts';
import { definePlugins } from './plugins.ts';
import { defineProviders } from './providers.ts';
import { defineRoles } from './roles.ts';
import { defineRuns } from './runs.ts';
import { defineTemporal } from './temporal.ts';
import { defineUi } from './ui.ts';
import { usageError } from './usage-error.ts';
import { defineWorkflows } from './workflows.ts';

/** In the order of the help, each under the word that begins its commands. */
const GROUPS: Record<string, (program: Command, select: Select) => void> = {
  demo: defineDemo,
  workflows: defineWorkflows,
  runs: defineRuns,
  plugins: definePlugins,
  providers: defineProviders,
  roles: defineRoles,
  doctor: defineDoctor,
  ui: defineUi,
  mcp: defineMcp,
  temporal: defineTemporal,
};

/** Every command has flags, so a list of commands need not say so. */
const NOISE = / \[(options|command)\]/g;

/** Reads the command line, and does nothing yet. Help and usage errors are jobs too. */
export function parseArguments(argv: string[]): { json: boolean; job: Job } {
  const chosen: { job?: Job } = {};
  const shared = { json: false, folder: '.' };
  let printed = '';

  const program = createProgram(argv, (job) => (chosen.job = job));
  let current = program;
  for (const command of familyOf(program)) {
    addOperationFlag(command);
    command
      .option('-C <DIR>', 'work in DIR instead of the current folder')
      .option('--json', 'print one JSON receipt to stdout')
      .helpOption('-h, --help', 'show this help')
      .on('option:C', (folder: string) => (shared.folder = folder))
      .on('option:json', () => (shared.json = true))
      .hook('preSubcommand', (_parent, subcommand) => void (current = subcommand as Command))
      .exitOverride()
      .configureOutput({
        writeOut: (text) => (printed += text),
        writeErr: (text) => (printed += text),
        outputError: () => undefined,
      });
  }

  try {
    program.parse(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // Parsing stopped early, perhaps before it came to the flag.
    const json = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
    return { json, job: stoppedEarly(error, current, printed) };
  }

  const { job } = chosen;
  if (job === undefined) throw new Error(`The command ${current.name()} selected no job.`);
  const operation = operationOf(current);
  return {
    json: shared.json,
    job: async (format) => {
      enter(shared.folder);
      await job.vet?.();
      if (operation === undefined) return job(format);
      return (await import('../commands/operations.ts')).operate(operation, () => job(format));
    },
  };
}

function createProgram(argv: string[], select: Select): Command {
  const program = new Command('farero')
    .description('Run a team of coding agents from a portable Agent Plugins package.')
    .version(engineVersion, '-V, --version', 'show the version')
    // Each command reads its own flags, so that a value such as `--objective -Cleanup` stays a value.
    .enablePositionalOptions()
    .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage()}`.replace(NOISE, '') })
    .helpCommand('help [COMMAND]', 'show the help of a command')
    .addHelpText(
      'after',
      examples(
        ['demo', 'See a review, with no model and no set-up'],
        ['plugins install ./change-review', 'Install a package'],
        ['workflows start change-review/change-review', 'Start one of its templates'],
        ['runs show last', 'See what happened'],
      ),
    );
  // Defining every command takes as long as listing runs does.
  const asked = own(GROUPS, argv.find((word) => word !== '--json') ?? '');
  for (const define of asked ? [asked] : [...Object.values(GROUPS), defineCompletion])
    define(program, select);
  return program;
}

function familyOf(command: Command): Command[] {
  return [command, ...(command.commands as Command[]).flatMap(familyOf)];
}

function stoppedEarly(error: CommanderError, command: Command, printed: string): Job {
  return async ({ json }) => {
    const asked = error.exitCode === 0;
    if (!json) await (asked ? stdout : stderr).printOwn(printed);
    if (!asked) throw usageError(error, command);
    return { fields: error.code === 'commander.version' ? { version: engineVersion } : { help: printed } };
  };
}

function enter(folder: string): void {
  try {
    process.chdir(folder);
  } catch (cause) {
    const why = codeOf(cause) === 'EACCES' ? 'permission is denied' : 'there is no such folder';
    throw new FareroError('usage', 'bad-folder', `Cannot work in ${quote(folder)}: ${why}.`, {
      hint: 'Give -C a folder that you can enter.',
      cause,
    });
  }
}
