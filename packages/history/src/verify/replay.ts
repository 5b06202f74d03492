import { headOf } from '@farero/base';
import { Replica, type Mismatch } from '@farero/store';
import { findTask, initialState, replay, type Plan, type RunEvent } from '@farero/workflows';
import type { Archive } from '../find-run.ts';
import { AccessCheck } from './access.ts';
import type { Findings } from './findings.ts';
import { IndependenceCheck } from './independence.ts';

export type ReplayFindings = Record<'replay' | 'projections' | 'access' | 'independence', Findings>;

const MAX_VALUE_LENGTH = 120;
/** Each append is a transaction, which costs more than one event does. */
const BATCH_SIZE = 500;

/** Takes the events through the machines and into a replica. It reads all of them, even if it has to give up. */
export function checkReplay(
  { database }: Archive,
  id: string,
  plan: Plan,
  events: Iterable<RunEvent>,
  findings: ReplayFindings,
): void {
  const access = new AccessCheck(plan, findings.access);
  const independence = new IndependenceCheck(plan, findings.independence);
  let state = initialState(plan);

  function follow(event: RunEvent): void {
    const subject = event.type === 'task.created' ? event.parent : 'task' in event ? event.task : undefined;
    const task = findTask(state, subject);
    state = replay(plan, [event], state);
    access.check(event, task);
    independence.check(event, task);
  }

  Replica.with(id, plan, (replica) => {
    for (const batch of batchesOf(events)) {
      const isStored = !findings.replay.failed && tryToAppend(replica, batch);
      for (const event of batch) {
        if (findings.replay.failed) break;
        findings.replay.guard(`Event ${event.seq} cannot be replayed`, () => {
          follow(event);
          // One by one, to name the event that the batch failed on.
          if (!isStored) replica.append({ events: [event], texts: [] });
        });
      }
    }
    if (findings.replay.failed) return;
    findings.replay.finish(`the journal leads to a run that is ${state.phase}`);
    for (const mismatch of replica.compare(database)) findings.projections.fail(describe(mismatch));
    findings.projections.finish('status, tasks, attempts, questions and usage follow from the journal');
    access.finish();
    independence.finish();
  });
}

function* batchesOf(events: Iterable<RunEvent>): Generator<RunEvent[]> {
  const batch: RunEvent[] = [];
  for (const event of events) if (batch.push(event) === BATCH_SIZE) yield batch.splice(0);
  yield batch;
}

/** All or none. Projections hold only the digests of texts, so the replica needs no text. */
function tryToAppend(replica: Replica, events: RunEvent[]): boolean {
  try {
    replica.append({ events, texts: [] });
    return true;
  } catch {
    return false;
  }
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
