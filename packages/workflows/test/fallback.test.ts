import { expect, test } from 'vitest';
import { startRun } from './support/host.ts';
import { lead, model, role } from './support/plans.ts';

const [A, B] = [model('acme-a'), model('acme-b')];
const OBSTACLES = ['auth', 'spend-limit', 'rate-limit', 'outage'];
const UNFIT = ['unknown-model', 'model-mismatch', 'refusal', 'context-full', 'cut-off'];

function startMember(models) {
  const host = startRun([lead(), role('member', { models, concurrent: true })]);
  host.delegate('t1', 'member');
  return host;
}

test.each([...OBSTACLES, ...UNFIT])('%s moves to the next model at once, with a recap', (kind) => {
  const host = startMember([A, B]);
  host.fail('t2', kind);
  expect(host.turns.get('t2')).toMatchObject({ attempt: 2, model: B, opening: 'recap' });
});

test.each(['rejected', 'crashed', 'idle', 'flooded'])('%s fails a member, and wakes its parent', (kind) => {
  const host = startMember([A, B]);
  host.end('t1');
  host.fail('t2', kind);
  expect(host.last('task.failed')).toMatchObject({ task: 't2', failure: { kind } });
  expect([...host.turns.keys()]).toEqual(['t1']);
});

test('an only model is tried again after 2 s and 8 s, and then needs a person', () => {
  const host = startMember([A]);
  host.end('t1');
  for (const wait of [2000, 8000]) {
    host.fail('t2', 'outage');
    expect([host.turns.has('t2'), host.deadline - host.now]).toEqual([false, wait]);
    host.tick();
  }
  host.fail('t2', 'outage');
  expect(host.last('run.paused').reason).toEqual({
    code: 'no-model',
    message: 'team/member has no model left: outage',
  });
});

test('passing errors do not add up while work is done between them, but a turn is not tried for ever', () => {
  const host = startMember([A]);
  for (let errors = 0; errors < 30; errors++) {
    host.fail('t2', 'outage', undefined, { progressed: true });
    expect(host.deadline - host.now).toBe(2000);
    host.tick();
  }
  host.fail('t2', 'outage', undefined, { progressed: true });
  host.tick();
  host.fail('t2', 'outage', undefined, { progressed: true });
  host.end('t1');
  expect(host.last('run.paused').reason.code).toBe('no-model');
});

test.each(UNFIT)('%s on its last model fails a member', (kind) => {
  const host = startMember([A]);
  host.fail('t2', kind);
  expect(host.last('task.failed')).toMatchObject({ task: 't2', failure: { kind } });
});

test("a provider's retry time holds up other tasks on that model too", () => {
  const host = startMember([A]);
  host.fail('t2', 'rate-limit', 30_000);
  host.delegate('t1', 'member');
  expect([host.turns.size, host.deadline - host.now]).toEqual([1, 30_000]);
  host.tick();
  expect([...host.turns.keys()]).toEqual(['t1', 't2', 't3']);
});

test.each([{ effort: 'max' }, { fast: true }])('a model not offered with %o is tried without it', (extra) => {
  const host = startMember([{ ...A, ...extra }, A, B]);
  host.fail('t2', 'unknown-model');
  expect(host.turns.get('t2').model).toEqual(A);
});

test('a refused login rules out the model with every effort', () => {
  const host = startMember([{ ...A, effort: 'max' }, A, B]);
  host.fail('t2', 'auth');
  expect(host.turns.get('t2').model).toEqual(B);
});

test('a root with no model left pauses the run, and a resume tries its chain afresh', () => {
  const host = startRun([lead({ models: [A, B] })]);
  host.fail('t1', 'auth');
  host.fail('t1', 'auth');
  expect(host.last('run.paused').reason.code).toBe('no-model');
  host.resume();
  expect(host.modelOf('t1')).toBe(A.model);
});

test('a root whose last model is swapped fails the run', () => {
  const host = startRun([lead()]);
  host.fail('t1', 'model-mismatch');
  expect(host.state.ending).toMatchObject({ outcome: 'failed', reason: { code: 'model-mismatch' } });
});

test('a mismatch that the root recovered from does not turn a later pause into a failure', () => {
  const host = startRun([lead({ models: [A, B] }), role('member', { models: [B] })]);
  host.fail('t1', 'model-mismatch');
  host.delegate('t1', 'member');
  host.fail('t2', 'rate-limit', 3_600_000);
  host.resume();
  expect(host.state.phase).toBe('paused');
});

test('a session goes on only on the model that holds it', () => {
  const host = startMember([A, B]);
  host.from('t2', { type: 'connected', session: 's1', confirmedModel: null });
  host.resume();
  expect(host.turns.get('t2')).toMatchObject({ model: A, session: 's1' });
  host.fail('t2', 'auth');
  expect(host.turns.get('t2')).toMatchObject({ model: B, session: undefined });
});

test('no agent is started for a fallback that the same decision cuts', () => {
  const host = startRun([lead(), role('member', { models: [A] })]);
  host.delegate('t1', 'member');
  host.fail('t2', 'outage');
  host.now += 2000;
  // The member's retry is due just as the root turns out to have no model.
  host.fail('t1', 'unknown-model');
  expect(host.state.phase).toBe('paused');
  expect(host.decisions.at(-1).effects.map(({ type }) => type)).not.toContain('runTurn');
});
