import type { RunListing } from '@farero/runner';
import type { Outcome } from '../outcome.ts';
import { dim, table } from '../output/blocks.ts';
import { emptyList } from './next-steps.ts';
import { elapsed, localTime, statusWord } from './words.ts';

export function runList(runs: RunListing[], { filtered }: { filtered: boolean }): Outcome {
  if (runs.length === 0) {
    return filtered
      ? emptyList('No run matches. See them all', 'runs list')
      : emptyList('No runs yet. Try one', 'demo');
  }
  const rows = runs.map((run) => [
    run.id,
    statusWord(run.status),
    run.workflow,
    localTime(run.startedAt).slice(0, -':00'.length),
    timeTaken(run) ?? '',
    dim(run.title),
  ]);
  return {
    stdout: [
      table(rows, { head: ['RUN', 'STATUS', 'WORKFLOW', 'STARTED', 'TOOK', 'OBJECTIVE'], clip: true }),
    ],
  };
}

export function timeTaken({
  startedAt,
  endedAt,
}: Partial<Pick<RunListing, 'startedAt' | 'endedAt'>>): string | undefined {
  return startedAt && endedAt ? elapsed(Date.parse(endedAt) - Date.parse(startedAt)) : undefined;
}
