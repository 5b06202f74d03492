import { hasCode } from '@farero/base';
import { toText } from '../../raw-paths.ts';
import { hasSameContent, isFileChange, reversed, type Change } from '../entries.ts';
import { planGitChange, readPosition } from '../git-state.ts';
import { endCutRound } from '../keep/rounds.ts';
import type { BranchWork, CheckoutRecord, Edit, Ledger, Step } from '../record.ts';
import { readBranchChanges } from './branch-changes.ts';
import { changesSince, combineReversals } from './combine.ts';
import type { Draft } from './draft.ts';
import { listChanges, type ChangedFile } from './list-changes.ts';
import { finishEdit, makeEdit, withDraft } from './make-edit.ts';

export interface WorkToApply extends BranchWork {
  /** The same clone's work in earlier runs, latest first, and whether each run's record shows it as applied. */
  earlier: (BranchWork & { isApplied: boolean })[];
}

export interface ApplyRequest {
  works: WorkToApply[];
  /** Whether to make again what the run's writers did in the checkout itself, if that has been undone. */
  withRounds: boolean;
  sandboxed: boolean;
}

export interface ApplyResult {
  /** Empty if all of it was there already. */
  files: ChangedFile[];
  /** A text file among these has conflict markers. Any other is left as the person had it. */
  conflicts: string[];
}

/** Merges work into the checkout's files, as one step that `undoSteps` can take back. It stages and commits nothing. */
export async function applyWork(record: CheckoutRecord, request: ApplyRequest): Promise<ApplyResult> {
  record.requireCheckout();
  const finished = await finishEdit(record);
  await endCutRound(record);
  const ledger = await record.readLedger();
  const { steps } = ledger;
  const { step, edit } = await withDraft(record, (draft) => planApply(record, draft, request, ledger));
  if (edit.changes.length > 0 || edit.git || step.conflicts.length > 0) {
    steps.push({ ...step, edit: await record.addEdit(edit), head: await readPosition(record.git) });
    await makeEdit(record, 'apply', edit, steps);
  }
  const earlier = finished?.command === 'apply' ? finished.edit.changes : [];
  return { files: listChanges([...earlier, ...edit.changes]), conflicts: await openConflicts(record, steps) };
}

async function planApply(
  record: CheckoutRecord,
  draft: Draft,
  { works, withRounds, sandboxed }: ApplyRequest,
  ledger: Ledger,
): Promise<{ step: Omit<Step, 'edit'>; edit: Edit }> {
  const conflicting: Change[][] = [];
  const inEffect = new Set(ledger.steps.flatMap((step) => step.rounds));
  const rounds = withRounds ? [...ledger.rounds.keys()].filter((round) => !inEffect.has(round)) : [];
  const edits = rounds.map((round) => record.readEdit(ledger.rounds[round] ?? ''));
  // The reverse of what undo did, in one piece: a round may end on a file that a killed writer had only half written.
  const undone = await combineReversals(record, edits);
  conflicting.push(await draft.merge(undone.map(reversed), 'the run'));

  const applied = ledger.steps.flatMap((step) => step.works).reverse();
  const read = (work: BranchWork): Promise<Change[]> => readBranchChanges(record, work, { sandboxed });
  for (const { earlier, ...work } of works) {
    const own = applied
      .filter(({ branch }) => branch === work.branch)
      .map((one) => ({ ...one, isApplied: true }));
    // Find which earlier changes are in the checkout, file by file: `git restore` discards edits but leaves new files,
    // and the person may have merged the branch.
    const taken = new Map<string, Change>();
    for (const candidate of [...own, ...earlier]) {
      for (const change of (await read(candidate).catch(unlessWorkMissing)).filter(isFileChange)) {
        const now = await draft.entryAt(change.path);
        const isIn = candidate.isApplied
          ? !hasSameContent(now, change.before)
          : hasSameContent(now, change.after);
        if (isIn && !taken.has(change.path)) taken.set(change.path, change);
      }
    }
    conflicting.push(await draft.merge(changesSince([...taken.values()], await read(work)), work.branch));
  }

  const conflicts: Step['conflicts'] = [];
  for (const path of new Set(conflicting.flat().map((change) => change.path)))
    conflicts.push({ path, digest: (await draft.entryAt(path))?.digest });
  const gitChanges = edits.flatMap((edit) => edit.git ?? []);
  const { change: git } = await planGitChange(record, gitChanges);
  return {
    step: { rounds, works: works.map(({ branch, from, to }) => ({ branch, from, to })), conflicts },
    edit: { changes: draft.changes, git },
  };
}

/** A later save replaces the refs of an earlier one, so git may have collected its commits. */
function unlessWorkMissing(error: unknown): Change[] {
  if (!hasCode(error, 'work-missing')) throw error;
  return [];
}

/** Includes an earlier apply's untouched conflicts, since it may have been killed before it reported them. */
function openConflicts(record: CheckoutRecord, steps: Step[]): Promise<string[]> {
  return withDraft(record, async (draft) => {
    const open = new Set<string>();
    for (const { path, digest } of steps.flatMap(({ conflicts }) => conflicts))
      if ((await draft.entryAt(path))?.digest === digest) open.add(toText(path));
    return [...open].sort();
  });
}
