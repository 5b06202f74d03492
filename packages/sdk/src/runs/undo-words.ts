// How the terminal and the console speak of an undo.
import type { Undone } from '../api/runs.ts';

const TO_DO = { added: 'bring back', modified: 'revert', deleted: 'remove' };
const DONE = { added: 'brought back', modified: 'reverted', deleted: 'removed' };

export function undoSteps(
  { files, git }: Undone,
  { isDone = false } = {},
): [verb: string, subject: string][] {
  const verbs = isDone ? DONE : TO_DO;
  const steps = files.map(({ path, change }): [string, string] => [verbs[change], path]);
  return git === 'restored' ? [[verbs.modified, 'HEAD and the index'], ...steps] : steps;
}

export function leftByUndo({ git, unkept, later }: Undone): { subject: string; reason: string }[] {
  return [
    ...(git === 'left'
      ? [{ subject: 'HEAD and the index', reason: 'you have committed or staged since' }]
      : []),
    ...unkept.map((subject) => ({ subject, reason: 'no copy was kept' })),
    ...later.map(({ path, earlier }) => ({
      subject: path,
      reason: `changed after the run's process died${earlier ? `; from before the run: ${earlier}` : ''}`,
    })),
  ];
}
