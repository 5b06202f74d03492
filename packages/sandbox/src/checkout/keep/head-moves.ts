// A confined writer cannot move HEAD. So what a switch, a pull or a rebase did to the files during a round is the
// person's doing, and git's log of HEAD tells what that was.
import { FareroError } from '@farero/base';
import { askGit, type Git } from '../../git/git.ts';
import { readBranchChanges } from '../change/branch-changes.ts';
import { mergeEntry } from '../change/merge-entries.ts';
import { hasSameContent, isSameEntry, type Change } from '../entries.ts';
import type { CheckoutRecord } from '../record.ts';

const LOG = ['log', '--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
const ENTRY = /^(\w+) \S*@\{(\d+)\} ?(.*)$/;
const LEAVES_FILES = /^commit( \((amend|initial)\))?:/;
/** The log does not say whether a reset was a hard one. */
const MAY_LEAVE_FILES = /^(reset:|$)/;

interface Move {
  from: string;
  to: string;
  wroteFiles: boolean;
}

/** The latest entry of HEAD's log. */
export function readLastMove(git: Git): Promise<string | undefined> {
  return askGit(git, [...LOG, '--max-count=1', 'HEAD', '--']);
}

/** Takes out of a round's changes what git did to the files after the entry `since`, up to the time `until`. */
export async function withoutHeadMoves(
  record: CheckoutRecord,
  changes: Change[],
  since: string,
  until = Infinity,
): Promise<Change[]> {
  const left = new Map(changes.map((change) => [change.path, change]));
  for (const { from, to, wroteFiles } of left.size === 0 ? [] : await readMoves(record.git, since, until)) {
    const work = { branch: 'HEAD', from, to };
    for (const moved of await readBranchChanges(record, work, { sandboxed: true }).catch(unlessUnreadable)) {
      const change = left.get(moved.path);
      if (change === undefined || !(wroteFiles || isSameEntry(change.after, moved.after))) continue;
      // Git writes the file anew, so its permissions are git's too.
      if (hasSameContent(change.before, moved.before)) {
        left.set(moved.path, { ...change, before: moved.after });
      } else {
        const { entry, conflict } = await mergeEntry(record, change.before, moved);
        if (!conflict) left.set(moved.path, { ...change, before: entry });
      }
    }
  }
  return [...left.values()].filter(({ before, after }) => !isSameEntry(before, after));
}

/** Oldest first. Steps with no commit between them, as in a rebase, are one move. */
async function readMoves(git: Git, since: string, until: number): Promise<Move[]> {
  const lines = (await askGit(git, [...LOG, 'HEAD', '--']))?.split('\n') ?? [];
  const moves: Move[] = [];
  let [from = ''] = since.split(' ');
  let open: Move | undefined;
  for (const line of lines.slice(0, Math.max(0, lines.indexOf(since))).reverse()) {
    const [, to = from, seconds = '', subject = ''] = ENTRY.exec(line) ?? [];
    if (Number(seconds) * 1000 > until) break;
    if (LEAVES_FILES.test(subject)) open = undefined;
    else if (to !== from) {
      if (open === undefined) moves.push((open = { from, to, wroteFiles: true }));
      open.to = to;
      open.wroteFiles &&= !MAY_LEAVE_FILES.test(subject);
    }
    from = to;
  }
  return moves;
}

/** A filter may be unable to give an old commit's files. The round must end all the same. */
function unlessUnreadable(error: unknown): Change[] {
  if (!(error instanceof FareroError)) throw error;
  return [];
}
