// The engine words its advice for a terminal. This rewords what the page has a control for.
import type { ErrorCode } from '@farero/base';

export type Piece = string | { command: string } | { label: string; to: string };

/** The label of the control that does what a flag does. Forms take their labels from here. */
export const CONTROLS = {
  '--allow-host': 'Allowed hosts',
  '--base': 'Base',
  '--check': 'Checks',
  '--fail-on': 'Fail on',
  '--findings': 'Record findings',
  '--head': 'Branch or commit',
  '--idle-timeout': 'Minutes of silence',
  '--label': 'Labels',
  '--max-cost': 'US dollars',
  '--max-parallel': 'Tasks at once',
  '--max-tasks': 'Tasks',
  '--max-tokens': 'Tokens',
  '--max-wait': 'Minutes to wait for a quota',
  '--model': 'Models',
  '--pr': 'Pull request',
  '--project': 'Save in the project file',
  '--read-only': 'Make every role read-only',
  '--require-role': 'Must report',
  '--sandbox': 'Sandbox',
  '--setup': 'Set-up command',
  '--simulate': 'Simulate, with no model',
  '--timeout': 'Minutes',
  '--unattended': 'Nobody will answer questions',
  '--with': 'Add a role',
  '--worktree': 'Work in a private clone',
} as const;

/** Hints that are about typing a command, with nothing in them to reword. */
export const PAGE_HINTS: Partial<Record<ErrorCode, string>> = {
  'objective-needed': 'Say in your own words what the team should do.',
  'text-needed': 'Write something first.',
};

/** For each `farero runs` command: its control, and the view of the run's page that has it. */
const RUN_CONTROLS: Record<string, [control: string, view?: string]> = {
  answer: ['Answer'],
  apply: ['Apply', 'changes'],
  cancel: ['Cancel'],
  changes: ['Changes', 'changes'],
  continue: ['Follow up'],
  findings: ['Findings', 'findings'],
  fix: ['Fix', 'findings'],
  pause: ['Pause'],
  post: ['Post', 'findings'],
  rerun: ['Run again'],
  resume: ['Resume'],
  send: ['Send a message'],
  show: ['Activity'],
  undo: ['Undo', 'changes'],
  verify: ['Verify', 'verify'],
  wait: ['Activity'],
};

/** A command goes on to the end of its clause. */
const COMMAND =
  /\bfarero (?:runs|roles|workflows|plugins|providers|temporal|review|build|doctor|demo)\b.*?(?=[.,;:]?$|[.,;:]\s| \(|\))/;
/** What is in quotes is the person's own text. It is matched so that nothing inside it is. */
const COMMAND_OR_FLAG = new RegExp(`("[^"\\n]*"|${COMMAND.source}|(?<![\\w-])--[a-z-]+)`, 'm');

/** A stored failure quotes commands and their output, so only the engine's own phrase about hosts is reworded. */
export function rewordFailure(message: string): string {
  return message.replace(
    /pass ((?:--allow-host \S+ ?)+), or add/g,
    (_, flags: string) =>
      `put ${flags.replaceAll('--allow-host ', '')} in “${CONTROLS['--allow-host']}” when you resume or run again, or add`,
  );
}

export function piecesOf(advice: string): Piece[] {
  // `split` puts what the pattern matched at the odd places.
  return advice.split(COMMAND_OR_FLAG).map((part, index) => {
    if (index % 2 === 0 || part.startsWith('"')) return part;
    if (!part.startsWith('--')) return placeOf(part.split(' ').slice(1)) ?? { command: part };
    return Object.hasOwn(CONTROLS, part) ? `“${CONTROLS[part as keyof typeof CONTROLS]}”` : part;
  });
}

/** Where the page does what a command does. Undefined for a command that only a terminal has. */
function placeOf([group, verb = '', first, second]: string[]): Piece | undefined {
  if (group === 'review' || group === 'build')
    return { label: `the template change-${group}`, to: `/templates/change-${group}/change-${group}` };
  if (group === 'workflows') return { label: 'Templates', to: '/templates' };
  if (group === 'roles') {
    const isOfRole = ['bind', 'reset', 'set-model', 'show'].includes(verb) && first !== undefined;
    return isOfRole
      ? { label: `the role ${first}`, to: `/roles/${first}` }
      : { label: 'Roles', to: '/roles' };
  }
  if (group === 'plugins') {
    const name = verb === 'keys' ? second : ['config', 'enable'].includes(verb) ? first : undefined;
    return name === undefined ? undefined : { label: `the package ${name}`, to: `/packages/${name}` };
  }
  if (group !== 'runs') return undefined;
  if (verb === 'list') return { label: 'Runs', to: '/runs' };
  if (!Object.hasOwn(RUN_CONTROLS, verb) || first === undefined) return undefined;
  const [control, view] = RUN_CONTROLS[verb] ?? [];
  const finding = verb === 'fix' && second !== undefined ? ` for ${second}` : '';
  return {
    label: `“${control ?? ''}”${finding} on run ${first}`,
    to: `/runs/${first}${view ? `?view=${view}` : ''}`,
  };
}
