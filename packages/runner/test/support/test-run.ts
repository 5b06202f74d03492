import { EventEmitter, once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { makePlan } from '@farero/planner';
import { Engine } from '@farero/store';
import { onTestFinished, vi } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { ownNewRun } from '../../src/ownership/start.ts';
import { takeOver } from '../../src/ownership/take-over.ts';
import { FakeAgents } from './fake-agents.ts';
import { ManualClock } from './manual-clock.ts';

export const RUN = 'abcdef012345';
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

export const models = (...ids) => ids.map((model) => ({ model }));

const SOLO = { lead: { instructions: 'Lead.', models: models('m1') } };
export const PAIR = { ...SOLO, reviewer: { instructions: 'Review.', readOnly: true, models: models('m2') } };

/** Starts a run in this process, with a real store and workspace, hand-played agents and a clock that stands still. */
export async function startRun({ roles = SOLO, provider, openConversation, ...options } = {}) {
  const folder = emptyFolder();
  const write = (file, content) => {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), JSON.stringify(content));
  };
  const workflows = { go: { title: 'Go', roles: Object.keys(roles), objective: 'Do the job.' } };
  write('team/plugin.json', {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name: 'team',
    version: '1.0.0',
    extensions: { 'ai.farero': { version: '0.1', roles, workflows } },
  });
  const offered = [{ id: 'm1' }, { id: 'm2' }];
  write('home/settings.json', {
    providers: { fake: { command: ['/bin/false'], models: offered, ...provider } },
  });
  write('work/app.json', 'one');
  write('user/.keep', '');
  vi.stubEnv('HOME', path.join(folder, 'user'));

  const engine = new Engine({ home: path.join(folder, 'home'), cwd: path.join(folder, 'work') });
  const [agents, clock, stop] = [new FakeAgents(), new ManualClock(), new AbortController()];
  const adapters = { clock, openConversation: openConversation ?? agents.openConversation };
  const [events, emitter] = [[], new EventEmitter()];
  const onEvent = (event) => {
    events.push(event);
    emitter.emit('event');
    options.onEvent?.(event);
  };
  const drive = { ...options, onEvent, signal: stop.signal };
  const planned = await makePlan(
    engine,
    { workflow: 'team/go' },
    { from: '../team', sandbox: 'off', ...options },
  );

  const run = {
    engine,
    agents,
    clock,
    events,
    /** Resolves with the run's view when its latest owner stops. */
    stopped: ownNewRun(engine, RUN, planned, drive, adapters),
    resume: (more) =>
      void (run.stopped = takeOver(engine, RUN, { onEvent, signal: stop.signal, ...more }, adapters)),
    /** The first event of that type, once there is one. */
    async event(type) {
      while (!events.some((event) => event.type === type)) await once(emitter, 'event');
      return events.find((event) => event.type === type);
    },
  };
  run.stopped.catch(() => undefined);
  onTestFinished(async () => {
    stop.abort();
    await run.stopped.catch(() => undefined);
    engine.close();
  });
  return run;
}
