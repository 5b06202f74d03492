import { isDeepStrictEqual } from 'node:util';
import { concernsFile, hasSameContent, type Change } from '../entries.ts';
import { planGitChange, readPosition } from '../git-state.ts';
import { endCutRound } from '../keep/rounds.ts';
import { toText } from '../../raw-files.ts';
import type { CheckoutRecord, Edit, Step } from '../record.ts';
import { readBranchChanges, type BranchWork } from './branch-changes.ts';
import { changesSince } from './combine.ts';
import type { Draft } from './draft.ts';
import { listChanges, type ChangedFile } from './list-changes.ts';
import { finishEdit, makeEdit, withDraft } from './make-edit.ts';

export interface WorkToApply extends BranchWork {
  /** What the same clone held at the end of earlier runs, the latest first, and whether their records have it applied. */
  earlier: (BranchWork & { isApplied: boolean })[];
}

export interface ApplyRequest {
  works: WorkToApply[];
  /** Whether to make again what the run's writers did in the checkout itself, if that has been undone. */
  withRounds: boolean;
  sandboxed: boolean;
}

export interface Applying {
  /** Empty if all of it was there already. */
  files: ChangedFile[];
  /** Text has markers. Any other file is as the person had it. */
  conflicts: string[];
}

/** Merges work into the checkout's files, as one step that `undoSteps` can take back. It stages and commits nothing. */
export async function applyWork(record: CheckoutRecord, request: ApplyRequest): Promise<Applying> {
  record.requireCheckout();
  const finished = await finishEdit(record);
  await endCutRound(record);
  const ledger = await record.readLedger();
  const { steps, step, edit } = await withDraft(record, async (draft) => {
    const inEffect = await withoutDiscarded(record, draft, ledger.steps);
    const made = new Set(inEffect.flatMap(({ rounds }) => rounds));
    const rounds = request.withRounds ? [...ledger.rounds.keys()].filter((round) => !made.has(round)) : [];
    return { steps: inEffect, ...(await planApply(record, draft, request, { rounds, inEffect })) };
  });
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
  { works, sandboxed }: ApplyRequest,
  { rounds, inEffect }: { rounds: number[]; inEffect: Step[] },
): Promise<{ step: Omit<Step, 'edit'>; edit: Edit }> {
  const conflicting: Change[][] = [];
  const ledger = await record.readLedger();
  const edits = rounds.map((round) => record.readEdit(ledger.rounds[round] ?? ''));
  for (const { changes } of edits) conflicting.push(await draft.merge(changes, 'the run'));

  const applied = inEffect.flatMap((step) => step.works).reverse();
  const read = (work: BranchWork): Promise<Change[]> => readBranchChanges(record, work, { sandboxed });
  const added: BranchWork[] = [];
  for (const { earlier, ...work } of works) {
    if (applied.some((other) => isDeepStrictEqual(other, work))) continue;
    const own = applied
      .filter(({ branch }) => branch === work.branch)
      .map((one) => ({ ...one, isApplied: true }));
    let taken: Change[] = [];
    for (const candidate of [...own, ...earlier]) {
      const changes = await read(candidate).catch(() => []);
      // The person may also have merged the earlier branch.
      const isIn = candidate.isApplied
        ? !(await holds(draft, changes, 'before'))
        : await holds(draft, changes, 'after');
      if (isIn && changes.length > 0 && taken.length === 0) taken = changes;
    }
    conflicting.push(await draft.merge(changesSince(taken, await read(work)), work.branch));
    added.push(work);
  }

  const conflicts: Step['conflicts'] = [];
  for (const path of new Set(conflicting.flat().map((change) => change.path)))
    conflicts.push({ path, digest: (await draft.entryAt(path))?.digest });
  const { change: git } = await planGitChange(
    record.git,
    record.blobs,
    edits.flatMap((edit) => edit.git ?? []),
  );
  return { step: { rounds, works: added, conflicts }, edit: { changes: draft.changes, git } };
}

/** Leaves out the steps that the person has taken back by other means, such as `git restore`. */
async function withoutDiscarded(record: CheckoutRecord, draft: Draft, steps: Step[]): Promise<Step[]> {
  const inEffect = [...steps];
  for (const { edit } of steps.toReversed()) {
    const { changes, git } = record.readEdit(edit);
    if (git || !(await holds(draft, changes, 'before'))) break;
    inEffect.pop();
  }
  return inEffect;
}

/** Whether every file is as that side of its change has it. */
async function holds(draft: Draft, changes: Change[], side: 'before' | 'after'): Promise<boolean> {
  for (const change of changes.filter(concernsFile))
    if (!hasSameContent(await draft.entryAt(change.path), change[side])) return false;
  return true;
}

/** Also those of an earlier apply that nobody has touched, since it may have been killed before it could name them. */
function openConflicts(record: CheckoutRecord, steps: Step[]): Promise<string[]> {
  return withDraft(record, async (draft) => {
    const open = new Set<string>();
    for (const { path, digest } of steps.flatMap(({ conflicts }) => conflicts))
      if ((await draft.entryAt(path))?.digest === digest) open.add(toText(path));
    return [...open].sort();
  });
}
