import type { RunQuery } from '@farero/history';
import type { RunEvent } from '@farero/runner';
import type { Outcome } from '../outcome.ts';
import { stdout } from '../output/channel.ts';
import { eventLine } from '../views/events.ts';
import { runList } from '../views/run-list.ts';
import { runView } from '../views/run.ts';
import { transcriptView } from '../views/transcript.ts';
import { withFarero } from './with-farero.ts';

export function list({ status, workflow, limit }: RunQuery): Promise<Outcome> {
  return withFarero(async (farero) => {
    const runs = await farero.runs.list({ status, workflow, limit });
    return { fields: { runs }, ...runList(runs, { filtered: (status ?? workflow) !== undefined }) };
  });
}

export function show(name: string): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const run = await runs.show(name);
    return { fields: { run }, stdout: runView(run) };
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
