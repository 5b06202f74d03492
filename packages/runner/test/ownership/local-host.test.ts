import { renameSync } from 'node:fs';
import { POLL_MS, showRun } from '@farero/history';
import { insertRequest, readReply } from '@farero/store';
import { expect, test } from 'vitest';
import { HOUR, MINUTE, PAIR, RUN, startRun } from '../support/test-run.ts';

test('a member’s report wakes the lead in its own conversation, and nothing is left running', async () => {
  const run = await startRun({ roles: PAIR });
  const first = await run.agents.turnOf('lead');
  expect(first.prompt).toBe('Do the job.');
  expect(await first.call('delegate_task', { role: 'reviewer', prompt: 'Look.' })).toEqual({ task: 't2' });
  first.end('Waiting.');

  const member = await run.agents.turnOf('reviewer');
  expect(member.prompt).toBe('Look.');
  member.end('One defect.');

  const second = await run.agents.turnOf('lead');
  expect(second.options).toBe(first.options);
  expect(second.prompt).toContain('One defect.');
  second.end('Fixed.');

  expect(await run.stopped).toMatchObject({ status: 'completed', report: 'Fixed.' });
  expect([run.agents.open.size, run.clock.timerCount]).toEqual([0, 0]);
});

test('the run pauses at its time limit, and not before', async () => {
  const run = await startRun({ limits: { timeoutMs: 10 * MINUTE } });
  await run.agents.turnOf('lead');
  run.clock.advance(10 * MINUTE - 1);
  expect(showRun(run.engine, RUN).status).toBe('running');
  run.clock.advance(1);
  expect(await run.stopped).toMatchObject({
    status: 'paused',
    reason: { code: 'limit', limit: 'timeoutMs' },
  });
});

test('a run that may wait sits out a spent quota, and then resumes its session', async () => {
  const run = await startRun({ mayWait: true });
  const began = run.clock.now();
  (await run.agents.turnOf('lead')).fail({ kind: 'rate-limit', message: 'Used up.', retryAfterMs: HOUR });
  await run.event('run.waiting');
  const turns = () => run.events.filter(({ type }) => type === 'turn.started');

  run.clock.advance(HOUR - 1);
  expect(turns()).toHaveLength(1);
  run.clock.advance(5 * MINUTE);
  expect(turns()[1].at - began).toBeGreaterThanOrEqual(HOUR);

  const again = await run.agents.turnOf('lead');
  expect(again.options.resume).toBe('session-1');
  again.end('Done.');
  expect((await run.stopped).status).toBe('completed');
});

test('a pause left in the store stops the run, and the next owner delivers a message left meanwhile', async () => {
  const run = await startRun();
  const { database } = run.engine;
  await run.agents.turnOf('lead');
  const pause = insertRequest(database, RUN, { type: 'pause' });
  run.clock.advance(POLL_MS);
  expect(readReply(database, pause)).toEqual({});
  expect((await run.stopped).status).toBe('paused');

  insertRequest(database, RUN, { type: 'send', text: 'Also the docs.' });
  run.resume();
  const turn = await run.agents.turnOf('lead');
  expect(turn.prompt).toContain('Also the docs.');
  turn.end('Done.');
  expect((await run.stopped).status).toBe('completed');
});

test('a question goes to `ask`, and its answer wakes the lead', async () => {
  const run = await startRun({ ask: async ({ text }) => `Yes to: ${text}` });
  const first = await run.agents.turnOf('lead');
  await first.call('ask_user', { question: 'Go on?' });
  first.end('Asked.');
  expect((await run.agents.turnOf('lead')).prompt).toContain('Yes to: Go on?');
});

test('with nobody to ask, the owner leaves the run waiting', async () => {
  const run = await startRun();
  const turn = await run.agents.turnOf('lead');
  await turn.call('ask_user', { question: 'Go on?' });
  turn.end('Asked.');
  expect((await run.stopped).status).toBe('waiting');
  expect(run.agents.open.size).toBe(0);
});

test('a callback that throws ends the owner, and another can finish the run', async () => {
  let isBroken = true;
  const run = await startRun({
    onEvent({ type }) {
      if (isBroken && type === 'attempt.connected') throw new Error('The screen is gone.');
    },
  });
  await expect(run.stopped).rejects.toThrow('The screen is gone.');
  expect([showRun(run.engine, RUN).status, run.agents.open.size]).toEqual(['interrupted', 0]);

  isBroken = false;
  run.resume();
  (await run.agents.turnOf('lead')).end('Done.');
  expect((await run.stopped).status).toBe('completed');
});

test('a run pauses when its workspace is moved away', async () => {
  const run = await startRun();
  await run.agents.turnOf('lead');
  renameSync(run.engine.cwd, `${run.engine.cwd}-moved`);
  run.clock.advance(POLL_MS);
  expect(await run.stopped).toMatchObject({ status: 'paused', reason: { code: 'no-workspace' } });
});
