import { FareroError } from '@farero/base';
import { currentBranch, tryGit } from '../../git/git.ts';
import { isFileChange } from '../entries.ts';
import { isSameGitState, planGitChange } from '../git-state.ts';
import { endCutRound } from '../keep/rounds.ts';
import { toText } from '../../raw-paths.ts';
import type { CheckoutRecord, Edit, Step } from '../record.ts';
import { combineReversals } from './combine.ts';
import { listChanges, type ChangedFile } from './list-changes.ts';
import { conflictError, finishEdit, makeEdit, removePartialFiles, withDraft } from './make-edit.ts';

export interface Undoing {
  /** `added` is a file that it brings back, and `deleted` one that it takes away. */
  files: ChangedFile[];
  /** Whether it sets HEAD and the index back, which only a writer with no sandbox can have changed. */
  git: 'unchanged' | 'restored' | 'left';
  /** Changed by the run with no copy kept, such as `node_modules/`. They stay. */
  unkept: string[];
  /** Changed after the run's process died. They stay. `earlier` is a copy from before the run. */
  later: { path: string; earlier?: string }[];
}

/** Takes back every step of the record that is in effect. On a conflict, or if `approve` says no, nothing changes. */
export async function undoSteps(
  record: CheckoutRecord,
  approve?: (undoing: Undoing) => Promise<boolean>,
): Promise<Undoing> {
  record.requireCheckout();
  const { unfinished } = await record.readLedger();
  const pending = unfinished && record.readEdit(unfinished.edit);
  // An apply may be unable to finish, and what it has not yet written needs no undoing.
  await (unfinished?.command === 'apply' && !pending?.git ? removePartialFiles(record) : finishEdit(record));
  if (pending && unfinished.command === 'undo') return describe(record, pending);
  await endCutRound(record);
  const { steps } = await record.readLedger();
  await refuseOtherBranch(record, steps);

  let { edit, isGitLeft } = await planUndo(record, steps);
  if (approve && (edit.changes.length > 0 || edit.git)) {
    if (!(await approve(describe(record, edit, isGitLeft)))) {
      const message = 'The undo was not confirmed, so nothing has changed.';
      throw new FareroError('refused', 'approval-needed', message, {
        hint: 'Run the command again with --yes.',
      });
    }
    // The person may have gone on editing while they were asked.
    ({ edit, isGitLeft } = await planUndo(record, steps));
  }
  if (steps.length > 0) await makeEdit(record, 'undo', edit, []);
  return describe(record, edit, isGitLeft);
}

async function planUndo(record: CheckoutRecord, steps: Step[]): Promise<{ edit: Edit; isGitLeft: boolean }> {
  const edits = steps.map((step) => record.readEdit(step.edit)).reverse();
  const reversal = await combineReversals(record, edits.toReversed());
  const changes = await withDraft(record, async (draft) => {
    const conflicts = await draft.merge(reversal);
    if (conflicts.length > 0) throw conflictError(record, conflicts, 'Nothing has changed.');
    return draft.changes;
  });
  const gitChanges = edits.flatMap(({ git }) => (git ? { before: git.after, after: git.before } : []));
  const { change: git, isLeft } = await planGitChange(record, gitChanges);
  const unkept = edits.flatMap((edit) => edit.unkept ?? []);
  const later = edits.flatMap((edit) => edit.later ?? []);
  return { edit: { changes, git, unkept: [...new Set(unkept)], later }, isGitLeft: isLeft };
}

/** Refuses an undo on a branch that lacks the step's commit, where the same paths hold other work. */
async function refuseOtherBranch(record: CheckoutRecord, steps: Step[]): Promise<void> {
  const { git } = record;
  const { branch, commit } = steps.at(-1)?.head ?? {};
  if (commit === undefined || (branch && branch === (await currentBranch(git)))) return;
  // Only exit code 1 means "not an ancestor". After any other failure, git cannot tell.
  if ((await tryGit(git, ['merge-base', '--is-ancestor', commit, 'HEAD'])).code !== 1) return;
  const place = branch ?? commit.slice(0, 12);
  const message = `The changes were made on ${place}, and ${git.cwd} is on another branch.`;
  throw new FareroError('refused', 'other-branch', message, {
    hint: `Switch back to ${place}, then try again.`,
  });
}

function describe({ blobs }: CheckoutRecord, edit: Edit, isGitLeft = false): Undoing {
  const { changes, git, unkept = [], later = [] } = edit;
  return {
    files: listChanges(changes),
    git: isGitLeft ? 'left' : git && !isSameGitState(git.before, git.after) ? 'restored' : 'unchanged',
    unkept: unkept.map(toText),
    later: later.filter(isFileChange).map(({ path, before }) => ({
      path: toText(path),
      earlier: before?.digest && blobs.fileOf(before.digest),
    })),
  };
}
