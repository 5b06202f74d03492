import type { Command, OptionValues } from '@commander-js/extra-typings';
import { own } from '@farero/base';
import type { OperationRequest, RepeatRule } from '@farero/sdk';

/** The commands that change state. A row gives its command `--operation`, and a receipt that is kept. */
const OPERATIONS: Record<string, RepeatRule> = {
  review: 'start',
  build: 'start',
  demo: 'start',
  'workflows start': 'start',
  'roles run': 'start',
  'runs continue': 'start',
  'runs fix': 'start',
  'runs rerun': 'start',
  'runs prune': 'again',
  'runs post': 'again',
  'runs apply': 'again',
  'runs undo': 'again',
  'runs resume': 'again',
  'runs pause': 'again',
  'runs cancel': 'again',
  'runs answer': 'never',
  'runs send': 'never',
  'plugins install': 'again',
  'plugins update': 'again',
  'plugins config': 'again',
  'plugins enable': 'again',
  'plugins disable': 'again',
  'plugins rollback': 'never',
  'plugins remove': 'again',
  'plugins sync': 'again',
  'plugins run': 'never',
  'plugins keys set': 'again',
  'plugins keys unset': 'again',
  'plugins directory add': 'again',
  'plugins directory remove': 'again',
  'providers add': 'again',
  'providers remove': 'again',
  'roles setup': 'again',
  'roles set-model': 'again',
  'roles create': 'again',
  'roles bind': 'again',
  'roles reset': 'again',
  'roles remove': 'again',
};

/** Flags that a repeat may change. `-C` is one because the API compares the working folder itself. */
const IGNORED_FLAGS = new Set(['json', 'C', 'operation']);
/** Repeatable flags whose order means nothing, unlike that of `--model`. */
const UNORDERED_FLAGS = new Set(['unset', 'passEnv']);

/** An operation as the command line asks for it. */
export type AskedOperation = Omit<OperationRequest, 'id'> & {
  id?: string;
  /** It has `--post`, and so is not done when its run has ended. */
  posts: boolean;
};

export function addOperationFlag(command: Command): void {
  if (own(OPERATIONS, wordsOf(command)) === undefined) return;
  command.option('--operation <ID>', 'do it once: the same ID again gives the first receipt');
}

/** Undefined if the parsed command changes nothing. */
export function operationOf(command: Command): AskedOperation | undefined {
  const words = wordsOf(command);
  const repeat = own(OPERATIONS, words);
  const flags: OptionValues = command.opts();
  if (repeat === undefined) return undefined;
  // Without defaults, so that a flag from a later release does not make a repeat look different.
  const given = Object.entries(flags)
    .filter(([name]) => !IGNORED_FLAGS.has(name) && command.getOptionValueSource(name) === 'cli')
    .map(([name, value]) => [name, inOrder(name, value)] as const);
  return {
    id: flags.operation as string | undefined,
    command: words,
    arguments: [command.args, given.sort(byName)],
    repeat,
    posts: flags.post === true,
  };
}

/** A flag's value in one form, whatever order its parts were given in. */
function inOrder(name: string, value: unknown): unknown {
  if (Array.isArray(value)) return UNORDERED_FLAGS.has(name) ? value.toSorted() : value;
  return typeof value === 'object' && value !== null ? Object.entries(value).sort(byName) : value;
}

function byName([one]: readonly [string, unknown], [other]: readonly [string, unknown]): number {
  return one < other ? -1 : 1;
}

function wordsOf(command: Command): string {
  const parent = command.parent as Command | null;
  return parent === null ? '' : `${wordsOf(parent)} ${command.name()}`.trimStart();
}
