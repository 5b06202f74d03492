// Usage: program.js FOLDER OPTIONS, the second in JSON. It works only as `bundle.ts` builds it.
import assert from 'node:assert/strict';
import { mkdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { Engine } from '@farero/store';
import { fareroOf } from '../../../packages/sdk/src/open/farero.ts';
import { lead, promptOf, reportOn } from './no-op-agent.ts';
import { WORKFLOW, writeTeam } from './team.ts';

export interface ProgramOptions {
  count: number;
  roles: number;
  /** Absent for the store's own setting. */
  synchronous?: 'NORMAL';
  /** Pauses the run before the lead's report. */
  pause?: boolean;
}

export interface Result {
  /** From the lead's first prompt to the one that holds the last report. */
  ms: number;
  /** What each 2,000 delegations took. */
  laps: number[];
  /** The pragma, read after the run. */
  synchronous: number;
  /** The database and the run's log. */
  bytes: number;
  run: string;
}

const [folder = '', options = ''] = process.argv.slice(2);
void delegate(JSON.parse(options) as ProgramOptions).then((result) => console.log(JSON.stringify(result)));

async function delegate({ count, roles, synchronous, pause = false }: ProgramOptions): Promise<Result> {
  const cwd = path.join(folder, 'workspace');
  mkdirSync(cwd);
  const engine = new Engine({ home: path.join(folder, 'home'), cwd });
  const { database } = engine;
  if (synchronous !== undefined) database.statement(`PRAGMA synchronous = ${synchronous}`).run();
  const pragma = (name: string): number =>
    database.statement<Record<string, number>>(`PRAGMA ${name}`).get()?.[name] ?? NaN;

  const { members, from, simulate } = writeTeam(folder, roles);
  const stop = new AbortController();
  Object.assign(lead, { count, members }, pause && { onLastReport: () => stop.abort() });
  const run = await fareroOf({ engine, warn: console.warn }).workflows.start(WORKFLOW, {
    from,
    simulate: pause ? simulate : true,
    // Without a sandbox, each read-only task would work in a clone.
    sandbox: 'required',
    limits: { maxTasks: count + 1 },
    signal: stop.signal,
  });

  // The view is read back from the store.
  assert.equal(run.status, pause ? 'paused' : 'completed', run.reason?.message);
  assert.equal(run.tasks.length, count + 1);
  for (const [index, { status, report }] of run.tasks.slice(1).entries()) {
    assert.equal(status, 'completed');
    assert.equal(report, reportOn(promptOf(index + 1)));
  }
  const result: Result = {
    ms: lead.ended - lead.began,
    laps: lead.laps.slice(1).map((time, index) => time - (lead.laps[index] ?? NaN)),
    synchronous: pragma('synchronous'),
    bytes: pragma('page_count') * pragma('page_size') + statSync(run.log).size,
    run: run.id,
  };
  engine.close();
  return result;
}
