import { expect, test } from 'vitest';
import { startRun } from './support/host.ts';
import { lead, role, text, usage } from './support/plans.ts';

const team = [lead(), role('member', { concurrent: true })];
const spend = (host, used) =>
  host.send({ type: 'record', event: { type: 'usage.recorded', task: 't1', attempt: 1, usage: used } });

test.each([
  ['maxTokens', usage(5)],
  ['maxCost', usage(1, 5)],
])('%s pauses the run until it is raised, and totals survive a resume', (limit, half) => {
  const host = startRun(team, { [limit]: 10 });
  spend(host, half);
  host.resume();
  expect(host.state.phase).toBe('running');
  spend(host, half);
  expect([host.last('run.paused').reason.limit, host.agents.size]).toEqual([limit, 0]);
  host.resume();
  expect(host.state.phase).toBe('paused');
  host.resume({ [limit]: 11 });
  expect(host.turns.has('t1')).toBe(true);
});

test('a resume keeps each limit that it leaves undefined', () => {
  const host = startRun(team, { maxCost: 1 });
  host.resume({ maxCost: undefined, maxParallel: undefined, maxTasks: 7 });
  expect(host.state.limits).toEqual({ ...host.plan.limits, maxTasks: 7 });
});

test('an unknown cost stays unknown', () => {
  const host = startRun(team, { maxCost: 1 });
  spend(host, usage(1000));
  expect(host.state).toMatchObject({ phase: 'running', usage: { cost: null, costSource: 'unknown' } });
});

test('a last turn that passes a limit still completes the run', () => {
  const host = startRun([lead()], { maxTokens: 10 });
  host.from('t1', { type: 'turnEnded', message: text('done'), usage: usage(50) });
  expect(host.state).toMatchObject({ ending: { outcome: 'completed' }, usage: { inputTokens: 50 } });
});

test('a turn that ends just after it was cut is still counted', () => {
  const host = startRun(team);
  host.pause();
  host.send({ type: 'turnEnded', task: 't1', attempt: 1, message: text('done'), usage: usage(50) });
  expect(host.state).toMatchObject({ phase: 'paused', usage: { inputTokens: 50 } });
});

test('maxTasks counts the root, and the cut turn gets its tasks back after a resume', () => {
  const host = startRun(team, { maxTasks: 2 });
  host.delegate('t1', 'member', 'first');
  expect(host.delegate('t1', 'member', 'second').refusal.code).toBe('limit');
  expect(host.last('run.paused').reason.limit).toBe('maxTasks');
  host.resume({ maxTasks: 3 });
  expect(['first', 'second'].map((job) => host.delegate('t1', 'member', job).task)).toEqual(['t2', 't3']);
});

test('the time limit leaves out time spent waiting, paused or without an owner', () => {
  const host = startRun(team, { timeoutMs: 1000 });
  host.from('t1', { type: 'ask', text: text('which?') });
  const breaks = [
    [() => host.end('t1'), () => host.answer('q1')],
    [() => host.pause(), () => host.resume()],
    [() => spend(host, usage(1)), () => host.resume()],
  ];
  for (const [stop, goOn] of breaks) {
    host.now += 100;
    stop();
    host.now += 60_000;
    goOn();
  }
  expect(host.deadline - host.now).toBe(700);
  host.tick();
  expect(host.last('run.paused').reason.limit).toBe('timeoutMs');
});

test('an idle root pauses the run', () => {
  const host = startRun(team);
  host.fail('t1', 'idle');
  expect(host.last('run.paused').reason.limit).toBe('idleTimeoutMs');
});

test('a delegation beyond 1000 open tasks is refused until one ends', () => {
  const host = startRun(team, { maxTasks: 5000 });
  const delegate = () => host.from('t1', { type: 'delegate', role: 'member', prompt: text('job') });
  for (let open = 1; open < 1000; open++) delegate();
  expect(delegate().refusal.code).toBe('too-many-open');
  host.end('t2', 'report');
  expect(delegate().task).toBe('t1001');
});

test('the state keeps nothing of finished tasks', () => {
  const host = startRun(team, { maxTasks: 5000 });
  const shapeAfter = (count) => {
    for (let done = 0; done < count; done++) {
      const { task } = host.from('t1', { type: 'delegate', role: 'member', prompt: text('job') });
      host.end(task, 'report');
    }
    return JSON.stringify(host.state).replace(/\d+/g, '0');
  };
  expect(shapeAfter(1)).toBe(shapeAfter(500));
});
