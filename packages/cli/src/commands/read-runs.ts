import type { RunEvent, RunQuery, StatsQuery } from '@farero/sdk';
import type { SelectionFlags } from '../arguments/selection-flags.ts';
import type { Outcome } from '../outcome.ts';
import { stdout } from '../output/channel.ts';
import { eventLine } from '../views/events.ts';
import { noRuns, runList } from '../views/run-list.ts';
import { statsView } from '../views/run-stats.ts';
import { runView } from '../views/run.ts';
import { transcriptView } from '../views/transcript.ts';
import { withFarero } from './with-farero.ts';

// The engine checks the words that `list` and `stats` pass on.
export function list(flags: SelectionFlags & { sort?: string; limit: number }): Promise<Outcome> {
  const { label, limit, ...same } = flags;
  return withFarero(async (farero) => {
    const query = { ...same, labels: label, limit: Math.min(limit + 1, Number.MAX_SAFE_INTEGER) };
    const found = await farero.runs.list(query as RunQuery);
    const [runs, more] = [found.slice(0, limit), found.length > limit];
    const view = runs.length === 0 ? noRuns(isFiltered(flags)) : runList(runs, { more, sort: flags.sort });
    return { fields: { runs, more }, ...view };
  });
}

export function stats(flags: SelectionFlags & { by?: string }): Promise<Outcome> {
  const { label, ...same } = flags;
  return withFarero(async ({ runs }) => {
    const stats = await runs.stats({ ...same, labels: label } as StatsQuery);
    const view = stats.total.runs === 0 ? noRuns(isFiltered(flags)) : { stdout: statsView(stats, flags.by) };
    return { fields: { stats }, ...view };
  });
}

export function show(name: string, flags: { all?: true }): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const run = await runs.show(name);
    return { fields: { run }, stdout: runView(run, flags) };
  });
}

export function events(run: string): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const events: RunEvent[] = [];
    for await (const event of runs.events(run)) events.push(event);
    return { fields: { events }, stdout: events.map(eventLine) };
  });
}

export function follow(run: string, { json }: { json: boolean }): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    for await (const event of runs.events(run, { follow: true })) {
      await (json ? stdout.printJson(event) : stdout.print([eventLine(event)]));
      if (stdout.isClosed) break;
    }
    return {};
  });
}

export function transcript(run: string, task: string | undefined): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const transcripts = await runs.transcript(run, task);
    return { fields: { transcripts }, stdout: transcriptView(transcripts) };
  });
}

function isFiltered({ here, status, workflow, label, since, search, engine }: SelectionFlags): boolean {
  return (here ?? status ?? workflow ?? label ?? since ?? search ?? engine) !== undefined;
}
