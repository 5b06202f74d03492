import { plural } from '@farero/base';
import { hasValidHash, iterateRawEvents, type Database, type RawRun } from '@farero/store';
import type { RunEvent } from '@farero/workflows';
import type { CheckResult } from './findings.ts';

const ENDINGS = ['completed', 'failed', 'cancelled'];

/** Checks the journal's hash chain, and yields each event that can be parsed. */
export function* walkJournal(
  database: Database,
  id: string,
  run: RawRun,
  result: CheckResult,
): Generator<RunEvent> {
  let last = { seq: 0, type: '', hash: run.plan };
  for (const row of iterateRawEvents(database, id)) {
    if (row.seq !== last.seq + 1) result.fail(`Event ${last.seq + 1} is missing: the next is ${row.seq}.`);
    else if (!hasValidHash(last.hash, row)) result.fail(`Event ${row.seq} does not match its hash.`);
    last = row;
    const event = result.guard(`Event ${row.seq} cannot be read`, () => {
      const parsed = JSON.parse(row.body) as RunEvent;
      // The hash covers the body, but not the `seq` and `type` columns.
      if (parsed.seq !== row.seq || parsed.type !== row.type)
        result.fail(`Event ${row.seq} is filed as ${row.type}, and its body says otherwise.`);
      return parsed;
    });
    if (event !== undefined) yield event;
  }

  // A truncated journal still has valid hashes, so only the run's other rows can reveal the loss.
  if (last.seq === 0) result.fail('The journal is empty.');
  else if (run.lastReferred > last.seq)
    result.fail(`The journal ends at event ${last.seq}, but the run refers to event ${run.lastReferred}.`);
  else if (ENDINGS.includes(run.status) && !ENDINGS.some((ending) => last.type === `run.${ending}`))
    result.fail(`The run is ${run.status}, but its journal ends at event ${last.seq}, with ${last.type}.`);
  result.finish(`${plural(last.seq, 'event')} in one chain, ending in ${last.hash}`);
}
