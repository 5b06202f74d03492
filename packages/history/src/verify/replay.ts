import { headOf } from '@farero/base';
import { withReplica, type Mismatch, type Store } from '@farero/store';
import { findTask, initialState, replay, type Plan, type RunEvent } from '@farero/workflows';
import { AccessCheck } from './access.ts';
import type { CheckResult } from './findings.ts';
import { IndependenceCheck } from './independence.ts';

export type ReplayResults = Record<'replay' | 'projections' | 'access' | 'independence', CheckResult>;

const MAX_VALUE_LENGTH = 120;

/** Replays the events, and compares the rebuilt projections with the stored ones. It always consumes all events. */
export function checkReplay(
  { database }: Store,
  id: string,
  plan: Plan,
  events: Iterable<RunEvent>,
  results: ReplayResults,
): void {
  const access = new AccessCheck(plan, results.access);
  const independence = new IndependenceCheck(plan, results.independence);
  let state = initialState(plan);

  withReplica(id, plan, (replica) => {
    for (const event of events) {
      if (results.replay.failed) continue;
      results.replay.guard(`Event ${event.seq} cannot be replayed`, () => {
        const taskId =
          event.type === 'task.created' ? event.parent : 'task' in event ? event.task : undefined;
        const task = findTask(state, taskId);
        state = replay(plan, [event], state);
        access.check(event, task);
        independence.check(event, task);
        replica.append(event);
      });
    }
    if (results.replay.failed) return;
    results.replay.finish(`the journal leads to a run that is ${state.phase}`);
    for (const mismatch of replica.compare(database)) results.projections.fail(describe(mismatch));
    results.projections.finish(
      'status, tasks, attempts, questions, findings and usage follow from the journal',
    );
    access.finish();
    independence.finish();
  });
}

function describe(mismatch: Mismatch): string {
  const row = `${mismatch.table.slice(0, -1)} ${mismatch.row}`;
  if (mismatch.kind !== 'changed')
    return mismatch.kind === 'missing' ? `The row of ${row} is missing.` : `The journal has no ${row}.`;
  const [stored, replayed] = [mismatch.stored, mismatch.replayed].map((value) =>
    headOf(String(value), MAX_VALUE_LENGTH),
  ) as [string, string];
  return `The ${mismatch.column} of ${row} is stored as ${stored}, but the journal gives ${replayed}.`;
}
