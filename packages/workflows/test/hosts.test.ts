import { expect, test } from 'vitest';
import { replay } from '../src/index.ts';
import { startRun } from './support/host.ts';
import { lead, role, throughJson } from './support/plans.ts';

const team = [lead(), role('member')];
const refusal = (task) => ({ type: 'host.refused', task, host: 'example.invalid' });

test.each([
  ['at work', () => {}],
  ['that has ended', (host) => host.end('t2', 'report')],
  ['of a paused run', (host) => host.pause()],
])('a host that is refused to a task %s goes on record, and changes nothing else', (_, prepare) => {
  const host = startRun(team);
  host.delegate('t1', 'member');
  prepare(host);
  const before = host.state;
  host.send({ type: 'record', event: refusal('t2') });
  expect(host.decisions.at(-1)).toMatchObject({ events: [refusal('t2')], effects: [] });
  expect(host.state).toEqual({ ...before, seq: before.seq + 1 });
  expect(replay(host.plan, throughJson(host.events))).toEqual(host.state);
});

test('the hosts that resumes allow add up, after a pause or a crash, and outlast later resumes', () => {
  const host = startRun(team);
  host.pause();
  host.resume({}, ['one.invalid']);
  expect(host.state).toMatchObject({ phase: 'running', allowHosts: ['one.invalid'] });
  host.resume({}, ['two.invalid:8080']);
  host.resume();
  expect(host.state.allowHosts).toEqual(['one.invalid', 'two.invalid:8080']);
  expect(host.all('run.resumed').map(({ allowHosts }) => allowHosts)).toEqual([
    ['one.invalid'],
    ['two.invalid:8080'],
    undefined,
  ]);
});

test('a resume that allows no host stores the event that earlier releases did', () => {
  const host = startRun(team);
  host.resume({}, []);
  expect(host.last('run.resumed')).not.toHaveProperty('allowHosts');
  expect(host.state).not.toHaveProperty('allowHosts');
});
