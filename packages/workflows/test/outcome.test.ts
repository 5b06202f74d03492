import { expect, test } from 'vitest';
import { startRun } from './support/host.ts';
import { lead, role } from './support/plans.ts';

test.each([
  { verdicts: [], message: 'report', phase: 'completed' },
  { verdicts: ['success'], message: undefined, phase: 'completed' },
  { verdicts: ['failure'], message: 'report', phase: 'failed', code: 'verdict' },
  { verdicts: ['failure', 'success'], message: 'report', phase: 'completed' },
])('verdicts $verdicts and message $message leave the run $phase', ({ verdicts, message, phase, code }) => {
  const host = startRun([lead()]);
  for (const outcome of verdicts) host.from('t1', { type: 'submit', outcome });
  host.end('t1', message);
  host.finish();
  expect([host.state.phase, host.last(`run.${phase}`).reason?.code]).toEqual([phase, code]);
});

test("the root's verdict does not excuse a member's empty report, and a member gives none", () => {
  const host = startRun([lead(), role('member')]);
  host.from('t1', { type: 'submit', outcome: 'success' });
  host.delegate('t1', 'member');
  expect(host.from('t2', { type: 'submit', outcome: 'failure' }).refusal.code).toBe('root-only');
  host.end('t2');
  host.end('t2');
  expect(host.last('task.failed')).toMatchObject({ task: 't2', failure: { kind: 'empty-report' } });
});

test('an outcome that is decided survives a crash and a cancel', () => {
  const host = startRun([lead()]);
  host.end('t1', 'report');
  host.resume();
  expect(host.finishing).toBe(true);
  expect(host.send({ type: 'cancel', reason: { code: 'asked', message: 'No.' } }).refusal.code).toBe(
    'run-ended',
  );
  host.finish();
  expect(host.state.phase).toBe('completed');
});
