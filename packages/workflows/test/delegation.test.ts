import { expect, test } from 'vitest';
import { startRun } from './support/host.ts';
import { lead, model, role } from './support/plans.ts';

const panel = role('panel', { fanout: 'per-vendor', models: [model('acme-1'), model('zeta-1')] });

test('a bare name that two roles share is refused with the selectors', () => {
  const host = startRun([lead(), role('member'), role('member', { selector: 'other/member' })]);
  expect(host.delegate('t1', 'member').refusal.message).toContain('team/member, other/member');
  expect(host.delegate('t1', 'other/member').task).toBe('t2');
});

test("a continued task keeps its maker and its agent's session", () => {
  const host = startRun([lead(), panel]);
  host.delegate('t1', 'panel', 'job', { maker: 'zeta' });
  host.from('t2', { type: 'connected', session: 's1', confirmedModel: null });
  expect(host.delegate('t1', 'panel', 'more', { continues: 't2' }).refusal.code).toBe('cannot-continue');
  host.end('t2', 'report');
  host.delegate('t1', 'panel', 'more', { continues: 't2' });
  expect(host.turns.get('t3')).toMatchObject({ conversation: 't2', session: 's1', model: { maker: 'zeta' } });
});

test("continuing another role's task names that role, not a maker that was never given", () => {
  const host = startRun([lead(), panel, role('member')]);
  host.delegate('t1', 'panel');
  host.end('t2', 'report');
  const { refusal } = host.delegate('t1', 'member', 'more', { continues: 't2' });
  expect(refusal).toEqual({ code: 'cannot-continue', message: expect.stringContaining('team/panel') });
});

test('a task can cancel its own children only, and hears nothing of it', () => {
  const host = startRun([lead(), role('middle', { delegation: true }), role('member')]);
  host.delegate('t1', 'middle');
  host.delegate('t2', 'member');
  expect(host.from('t1', { type: 'cancelTask', child: 't3' }).refusal.message).toContain('tasks: t2.');
  host.from('t1', { type: 'cancelTask', child: 't2' });
  expect([...host.agents]).toEqual(['t1']);
  host.end('t1', 'report');
  expect(host.turns.get('t1').notes).toEqual([{ miss: { members: true } }]);
});

test('an agent that repeats a finished delegation is woken with its report', () => {
  const host = startRun([lead(), role('member')]);
  host.delegate('t1', 'member');
  host.end('t2', 'report');
  host.resume();
  expect(host.delegate('t1', 'member').task).toBe('t2');
  host.end('t1', 'waiting for t2');
  expect(host.turns.get('t1').reportsAfter).toBeLessThan(host.last('task.completed').seq);
});
