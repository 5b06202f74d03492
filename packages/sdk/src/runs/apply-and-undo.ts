import { FareroError } from '@farero/base';
import {
  branchesToApply,
  changedBeforeKept,
  earlierRunsInClone,
  isSandboxed,
  recordOf,
  refuseUnkeptRun,
  showRun,
  type RunView,
} from '@farero/history';
import { lockCheckoutOf } from '@farero/runner';
import {
  applyWork,
  readPosition,
  readRoundChanges,
  requireCommitInCheckout,
  requireFilesCheckedOut,
  undoSteps,
  type CheckoutRecord,
  type Undoing,
  type WorkToApply,
} from '@farero/sandbox';
import { asFullDisk, lockRun, type Engine } from '@farero/store';
import { ROOT_TASK } from '@farero/workflows';
import type { Applied, Undone, UndoOptions } from '../api/runs.ts';
import type { Context } from '../context.ts';

export function applyRun({ engine, warn }: Context, id: string, task: string | undefined): Promise<Applied> {
  return withRecord(engine, id, async (run, record) => {
    const branches = branchesToApply(run, task);
    if (branches.length === 0 && !(await record.hasRounds())) refuseNoWork(run);
    const works: WorkToApply[] = [];
    for (const { branch, from, to, task: owner } of branches)
      works.push({ branch, from, to, earlier: owner === ROOT_TASK ? await earlierWork(engine, run) : [] });
    const { head, commit, branch: began } = run.plan.workspace;
    const now = (await readPosition(record.git)).branch;
    if (head !== undefined && commit !== undefined && branches[0]) {
      await requireCommitInCheckout(record.git, { run: id, commit, branch: branches[0].branch });
      for (const work of works) await requireFilesCheckedOut(record.git, work);
    } else if (began !== now)
      warn(`Run ${id} began on ${began ?? 'no branch'}, and the checkout is on ${now ?? 'no branch'}.`);
    const applying = await applyWork(record, {
      works,
      withRounds: task === undefined,
      sandboxed: isSandboxed(run.plan),
    });
    return { id, checkout: record.git.cwd, branches: branches.map(({ branch }) => branch), ...applying };
  });
}

export function undoRun(engine: Engine, id: string, { approve }: UndoOptions): Promise<Undone> {
  return withRecord(engine, id, async (run, record) => {
    if (!(await record.hasRounds())) refuseUnkeptRun(run);
    const unrecorded = changedBeforeKept(run, run.changes && (await readRoundChanges(record)));
    const complete = (undoing: Undoing): Undone => ({
      id,
      checkout: record.git.cwd,
      ...undoing,
      unkept: [...undoing.unkept, ...unrecorded],
    });
    return complete(await undoSteps(record, approve && ((undoing) => approve(complete(undoing)))));
  });
}

/** Holds the run, so that it is neither resumed nor pruned, and the checkout, so that no other run writes there. */
async function withRecord<Result>(
  engine: Engine,
  id: string,
  work: (run: RunView, record: CheckoutRecord) => Promise<Result>,
): Promise<Result> {
  const run = showRun(engine, id);
  const owner = lockRun(engine.home, id);
  if (owner === undefined) {
    throw new FareroError('refused', 'run-owned', `Another process is at work on run ${id}.`, {
      hint: `Wait for it: farero runs wait ${id}. Or stop it first: farero runs pause ${id}`,
    });
  }
  try {
    const record = recordOf(engine.home, id, run.plan);
    record.requireCheckout();
    const checkout = lockCheckoutOf(engine, record.git.cwd, id);
    return await work(run, record).finally(() => checkout.release());
  } catch (error) {
    throw asFullDisk(engine.home, error) ?? error;
  } finally {
    owner.release();
  }
}

/** A follow-up shares the clone of the runs before it, so its branch holds their work too. */
async function earlierWork({ home, database }: Engine, { plan }: RunView): Promise<WorkToApply['earlier']> {
  const works: WorkToApply['earlier'] = [];
  for (const earlier of earlierRunsInClone(database, plan)) {
    const saved = earlier.tasks.get(ROOT_TASK)?.work?.saved;
    const { steps } = await recordOf(home, earlier.id, earlier.plan).readLedger();
    const isApplied = steps.some((step) => step.works.some(({ to }) => to === saved?.to));
    if (saved) works.push({ ...saved, isApplied });
  }
  return works;
}

function refuseNoWork({ id, endedAt, plan, unsaved }: RunView): never {
  const [left] = unsaved;
  const hint =
    endedAt === undefined && plan.worktree
      ? `Its clone is saved when it ends: farero runs resume ${id}, or farero runs cancel ${id}`
      : left
        ? `Take what you need from ${left.path}. ${left.reason}`
        : `See what it did: farero runs show ${id}`;
  throw new FareroError('refused', 'nothing-to-apply', `Run ${id} has no work on a branch.`, { hint });
}
