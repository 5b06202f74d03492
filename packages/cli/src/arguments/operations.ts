import type { Command, OptionValues } from '@commander-js/extra-typings';
import { own } from '@farero/base';
import type { OperationRequest, RepeatRule } from '@farero/sdk';

interface Row {
  repeat: RepeatRule;
  /** For a command that changes state only with some flags. */
  when?: (flags: OptionValues) => boolean;
}

/** The commands that change state. A row gives its command `--operation`, and a receipt that is kept. */
const OPERATIONS: Record<string, Row> = {
  demo: { repeat: 'start' },
  'workflows start': { repeat: 'start' },
  'roles run': { repeat: 'start' },
  'runs continue': { repeat: 'start' },
  'runs rerun': { repeat: 'start' },
  'runs prune': { repeat: 'again', when: ({ dryRun }) => dryRun !== true },
  'runs apply': { repeat: 'again' },
  'runs undo': { repeat: 'again' },
  'runs resume': { repeat: 'again' },
  'runs pause': { repeat: 'again' },
  'runs cancel': { repeat: 'again' },
  'runs answer': { repeat: 'never' },
  'runs send': { repeat: 'never' },
  'plugins install': { repeat: 'again' },
  'plugins update': { repeat: 'again' },
  'plugins config': { repeat: 'again', when: ({ set, unset }) => (set ?? unset) !== undefined },
  'plugins enable': { repeat: 'again' },
  'plugins disable': { repeat: 'again' },
  'plugins rollback': { repeat: 'never' },
  'plugins remove': { repeat: 'again' },
  'plugins sync': { repeat: 'again' },
  'plugins run': { repeat: 'never' },
  'plugins keys set': { repeat: 'again' },
  'plugins keys unset': { repeat: 'again' },
  'plugins directory add': { repeat: 'again' },
  'plugins directory remove': { repeat: 'again' },
  'providers add': { repeat: 'again' },
  'providers remove': { repeat: 'again' },
  'roles setup': { repeat: 'again' },
  'roles set-model': { repeat: 'again' },
  'roles create': { repeat: 'again' },
  'roles bind': { repeat: 'again' },
  'roles reset': { repeat: 'again' },
  'roles remove': { repeat: 'again' },
};

/** They do not change what a command does. The working folder counts, however it was reached. */
const NO_ARGUMENTS = new Set(['json', 'C', 'operation']);
/** Repeatable flags whose order means nothing, unlike that of `--model`. */
const UNORDERED = new Set(['unset', 'passEnv']);

/** An operation as the command line asks for it. */
export type AskedOperation = Omit<OperationRequest, 'id'> & { id?: string };

export function addOperationFlag(command: Command): void {
  if (own(OPERATIONS, wordsOf(command)) === undefined) return;
  command.option('--operation <ID>', 'do it once: the same ID again gives the first receipt');
}

/** Undefined if the parsed command changes nothing. */
export function operationOf(command: Command): AskedOperation | undefined {
  const words = wordsOf(command);
  const row = own(OPERATIONS, words);
  const flags: OptionValues = command.opts();
  if (row === undefined || row.when?.(flags) === false) return undefined;
  // Without defaults, so that a flag from a later release does not make a repeat look different.
  const given = Object.entries(flags)
    .filter(([name]) => !NO_ARGUMENTS.has(name) && command.getOptionValueSource(name) === 'cli')
    .map(([name, value]) => [name, inOrder(name, value)] as const);
  return {
    id: flags.operation as string | undefined,
    command: words,
    arguments: [command.args, given.sort(byName)],
    repeat: row.repeat,
  };
}

function inOrder(name: string, value: unknown): unknown {
  if (Array.isArray(value)) return UNORDERED.has(name) ? value.toSorted() : value;
  return typeof value === 'object' && value !== null ? Object.entries(value).sort(byName) : value;
}

function byName([one]: readonly [string, unknown], [other]: readonly [string, unknown]): number {
  return one < other ? -1 : 1;
}

function wordsOf(command: Command): string {
  const parent = command.parent as Command | null;
  return parent === null ? '' : `${wordsOf(parent)} ${command.name()}`.trimStart();
}
