import { expect, test } from 'vitest';
import { Host, startRun } from './support/host.ts';
import { lead, planOf, role, text } from './support/plans.ts';

const team = [lead(), role('member')];
const ask = (host, task = 't1') => host.from(task, { type: 'ask', text: text('which?') });

test('a run waits for an answer only once nothing else can move', () => {
  const host = startRun(team);
  host.delegate('t1', 'member');
  ask(host);
  host.end('t1');
  expect(host.state.phase).toBe('running');
  host.end('t2', 'report');
  host.end('t1', 'still waiting');
  expect(host.state.phase).toBe('waiting');
  host.answer('q1');
  expect(host.turns.get('t1')).toMatchObject({ opening: 'news', notes: [{ question: 'q1' }] });
});

test('answers in reverse order, one of them twice, each arrive once', () => {
  const host = startRun(team);
  expect([ask(host).question, ask(host).question]).toEqual(['q1', 'q2']);
  host.end('t1');
  host.resume();
  host.answer('q2');
  expect(host.answer('q2').refusal).toMatchObject({
    message: expect.stringContaining('Open questions: q1.'),
  });
  host.answer('q1');
  expect(host.turns.get('t1').notes).toEqual([{ question: 'q2', text: text('answer to q2') }]);
  host.end('t1', 'not yet');
  expect(host.turns.get('t1').notes).toEqual([{ question: 'q1', text: text('answer to q1') }]);
});

test('a waiting run can let go of its agents, and a message brings the root back', () => {
  const host = startRun(team);
  ask(host);
  host.end('t1');
  host.send({ type: 'release' });
  expect([host.state.phase, host.agents.size]).toEqual(['waiting', 0]);
  host.send({ type: 'send', text: text('hello') });
  expect(host.turns.get('t1')).toMatchObject({ opening: 'recap', notes: [{ text: text('hello') }] });
});

test('an answer does not resume a paused run', () => {
  const host = startRun(team);
  ask(host);
  host.pause();
  host.answer('q1');
  expect(host.state.phase).toBe('paused');
  host.resume();
  expect(host.turns.get('t1').notes).toHaveLength(1);
});

test('a member cannot ask the person', () => {
  const host = startRun(team);
  host.delegate('t1', 'member');
  expect(ask(host, 't2').refusal.code).toBe('root-only');
});

test.each(['resume', 'pause', 'cancel', 'send'])('%s before the start is refused', (type) => {
  const host = new Host(planOf(team));
  const reply = host.send({ type, reason: { code: 'asked', message: 'No.' }, text: text('hello') });
  expect([reply.refusal.code, host.events]).toEqual(['not-started', []]);
});

test('a second start is refused', () => {
  expect(startRun(team).start().refusal.code).toBe('already-started');
});
