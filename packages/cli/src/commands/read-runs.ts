import { FareroError, quote } from '@farero/base';
import { RUN_STATUSES, type RunEvent, type RunStatus } from '@farero/runner';
import type { Outcome } from '../outcome.ts';
import { stdout } from '../output/channel.ts';
import { eventLine } from '../views/events.ts';
import { runList } from '../views/run-list.ts';
import { runView } from '../views/run.ts';
import { transcriptView } from '../views/transcript.ts';
import { withFarero } from './with-farero.ts';

export function list(flags: { status?: string; workflow?: string; limit?: number }): Promise<Outcome> {
  const { workflow, limit } = flags;
  const status = flags.status === undefined ? undefined : statusOf(flags.status);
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

function statusOf(word: string): RunStatus {
  const status = RUN_STATUSES.find((known) => known === word);
  if (status !== undefined) return status;
  throw new FareroError('usage', 'bad-value', `--status cannot be ${quote(word)}.`, {
    hint: `Choose from: ${RUN_STATUSES.join(', ')}.`,
  });
}
