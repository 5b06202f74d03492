import { Command, CommanderError } from '@commander-js/extra-typings';
import { engineVersion, own } from '@farero/base';
import type { Job, JobOptions, Select } from '../job.ts';
import type { Outcome } from '../outcome.ts';
import { stderr, stdout } from '../output/channel.ts';
import type { Reporter } from '../reporter.ts';
import { runJob } from '../run-job.ts';
import { examples } from './examples.ts';
import { addOperationFlag, operationOf } from './operations.ts';
import { usageError } from './usage-error.ts';

type Define = (program: Command, select: Select) => void;

/** In the order of the help, by the first word of their commands. Only the group that is named is loaded. */
const GROUPS: Record<string, () => Promise<Define>> = {
  review: async () => (await import('../commands/review-and-build.ts')).defineReview,
  build: async () => (await import('../commands/review-and-build.ts')).defineBuild,
  demo: async () => (await import('../commands/demo.ts')).defineDemo,
  workflows: async () => (await import('../commands/workflows.ts')).defineWorkflows,
  runs: async () => (await import('../commands/runs/runs.ts')).defineRuns,
  plugins: async () => (await import('../commands/plugins/plugins.ts')).definePlugins,
  providers: async () => (await import('../commands/providers.ts')).defineProviders,
  roles: async () => (await import('../commands/roles.ts')).defineRoles,
  doctor: async () => (await import('../commands/doctor.ts')).defineDoctor,
  ui: async () => (await import('../commands/ui.ts')).defineUi,
  mcp: async () => (await import('../commands/mcp.ts')).defineMcp,
  temporal: async () => (await import('../commands/temporal.ts')).defineTemporal,
};
/** It has no place in `GROUPS`, because its script needs the commands of every group. */
const loadCompletion = async (): Promise<Define> =>
  (await import('../commands/completion.ts')).defineCompletion;

/** Every command has flags, so a list of commands need not say so. */
const GENERIC_USAGE = / \[(options|command)\]/g;

interface Parsed {
  json: boolean;
  /** Runs the command, or prints the help, or throws the usage error. */
  run: (reporter: Reporter) => Promise<Outcome>;
}

/** Reads the command line, and does nothing yet. */
export async function parseArguments(argv: string[]): Promise<Parsed> {
  const chosen: { job?: Job; options?: JobOptions } = {};
  const shared = { json: false, folder: '.' };
  let printed = '';

  const program = await createProgram(argv, (job, options) => Object.assign(chosen, { job, options }));
  let current = program;
  for (const command of withSubcommands(program)) {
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
    return { json, run: stoppedEarly(error, current, printed) };
  }

  const { job, options } = chosen;
  if (job === undefined) throw new Error(`The command ${current.name()} selected no job.`);
  const command = { ...options, job, folder: shared.folder, operation: operationOf(current) };
  return { json: shared.json, run: (reporter) => runJob(command, reporter) };
}

async function createProgram(argv: string[], select: Select): Promise<Command> {
  const program = new Command('farero')
    .description('Run a team of coding agents from a portable Agent Plugins package.')
    .version(engineVersion, '-V, --version', 'show the version')
    // Each command reads its own flags, so that a value such as `--objective -Cleanup` stays a value.
    .enablePositionalOptions()
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage()}`.replace(GENERIC_USAGE, ''),
    })
    .helpCommand('help [COMMAND]', 'show the help of a command')
    .addHelpText(
      'after',
      examples(
        ['review', 'Review this branch, after farero providers add claude'],
        ['build "Add a --quiet flag" --check "npm test"', 'Have a change made and reviewed'],
        ['runs apply last', 'Take that change into your checkout'],
        ['demo', 'See a review, with no model and no set-up'],
      ),
    );
  const named = own(GROUPS, argv.find((word) => word !== '--json') ?? '');
  for (const load of named ? [named] : [...Object.values(GROUPS), loadCompletion])
    (await load())(program, select);
  return program;
}

function withSubcommands(command: Command): Command[] {
  return [command, ...(command.commands as Command[]).flatMap(withSubcommands)];
}

function stoppedEarly(error: CommanderError, command: Command, printed: string): Parsed['run'] {
  return async ({ json }) => {
    const asked = error.exitCode === 0;
    if (!json) await (asked ? stdout : stderr).printOwn(printed);
    if (!asked) throw usageError(error, command);
    return { fields: error.code === 'commander.version' ? { version: engineVersion } : { help: printed } };
  };
}
