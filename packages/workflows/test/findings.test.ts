import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_FINDINGS, replay, SEVERITIES, VERDICTS } from '../src/index.ts';
import { startRun } from './support/host.ts';
import { lead, model, role, text, throughJson } from './support/plans.ts';

const ROLES = [lead(), role('reviewer', { readOnly: false, models: [model('acme-1'), model('zeta-1')] })];
const place = { file: 'a.js', line: 1, fingerprint: 'print' };

const start = (requirements) =>
  startRun(ROLES, {}, { findings: true, requirements: { roles: [], checks: [], ...requirements } });
const report = (host, task, severity = 'high') =>
  host.from(task, { type: 'reportFinding', place, severity, words: text('words') });
const settle = (host, finding, verdict, of, task = 't1') =>
  host.from(task, { type: 'settleFinding', finding, verdict, of });

/** The lead has the reviewer look at `files`, and is woken with its report. */
function review(host, files, during = () => {}) {
  const { task } = host.delegate('t1', 'reviewer');
  host.end('t1', 'Waiting.');
  host.from(task, { type: 'reviewing', files });
  during(task);
  host.end(task, 'Reviewed.');
}

function handIn(host, files) {
  host.end('t1', 'Done.');
  host.checking = false;
  host.send({ type: 'checked', files });
  return host.state.ending?.outcome ?? host.last('requirement.missed').miss;
}

test('a finding names the model that was at work, and only the root settles', () => {
  const host = start();
  host.delegate('t1', 'reviewer');
  expect(report(host, 't2')).toEqual({ finding: 'f1' });
  host.fail('t2', 'refusal');
  expect(report(host, 't2')).toEqual({ finding: 'f2' });
  expect(host.all('finding.reported').map((event) => [event.role, event.model])).toEqual([
    ['team/reviewer', 'acme-1'],
    ['team/reviewer', 'zeta-1'],
  ]);
  expect(settle(host, 'f1', 'dismissed', undefined, 't2').refusal.code).toBe('root-only');
});

test.each([
  ['f4', 'confirmed', undefined, 'The last is f3'],
  ['f0', 'confirmed', undefined, 'no such finding'],
  ['f3', 'duplicate', 'length', 'no such finding'],
  ['f3', 'duplicate', undefined, 'Give "of"'],
  ['f3', 'confirmed', 'f1', 'Give "of"'],
  ['f3', 'duplicate', 'f3', 'cannot repeat itself'],
  ['f1', 'duplicate', 'f2', 'itself settled as a duplicate of f1'],
  ['f3', 'duplicate', 'f1', 'settled as fixed'],
])('%s cannot be settled as %s of %s', (finding, verdict, of, why) => {
  const host = start();
  for (let count = 0; count < 3; count++) report(host, 't1');
  settle(host, 'f2', 'duplicate', 'f1');
  settle(host, 'f1', 'fixed');
  expect(settle(host, finding, verdict, of).refusal.message).toContain(why);
  expect(host.all('finding.settled')).toHaveLength(2);
});

test('a run holds a stated number of findings', () => {
  const host = start();
  host.state = {
    ...host.state,
    findings: Array(MAX_FINDINGS - 1).fill({ severity: 'low', status: 'unconfirmed' }),
  };
  expect(report(host, 't1')).toEqual({ finding: `f${MAX_FINDINGS}` });
  expect(report(host, 't1').refusal.code).toBe('too-many-findings');
});

test('failOn fails a run just when a standing finding, or one that repeats it, is that serious', () => {
  const id = fc.integer({ min: 1, max: 6 }).map((number) => `f${number}`);
  const severity = fc.constantFrom(...SEVERITIES);
  const verdicts = fc.array(fc.tuple(id, fc.constantFrom(...VERDICTS, 'duplicate', 'duplicate'), id), {
    maxLength: 30,
    size: 'max',
  });
  const outcomes = new Set();
  const property = fc.property(
    fc.array(severity, { maxLength: 6 }),
    verdicts,
    severity,
    (severities, moves, failOn) => {
      const host = start({ failOn });
      review(host, 'files', (task) => severities.forEach((given) => report(host, task, given)));
      for (const [finding, verdict, of] of moves)
        settle(host, finding, verdict, verdict === 'duplicate' ? of : undefined);
      host.end('t1', 'Done.');

      const last = Object.fromEntries(host.all('finding.settled').map((event) => [event.finding, event]));
      const stands = (finding) =>
        last[finding]?.of
          ? stands(last[finding].of)
          : (last[finding]?.verdict ?? 'confirmed') === 'confirmed';
      const fails = severities.some(
        (given, index) => SEVERITIES.indexOf(given) <= SEVERITIES.indexOf(failOn) && stands(`f${index + 1}`),
      );
      expect(host.state.ending.reason?.code).toBe(fails ? 'findings' : undefined);
      expect(throughJson(replay(host.plan, throughJson(host.events)))).toEqual(throughJson(host.state));
      outcomes.add(host.state.ending.outcome);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 400 });
  expect(outcomes.size).toBe(2);
});

const REVIEW_LAST = { roles: ['team/reviewer'], reviewLast: ['team/reviewer'] };

test('a review of other files does not count, nor one whose files could not be listed at the end', () => {
  const host = start(REVIEW_LAST);
  review(host, 'first');
  expect(handIn(host, 'second')).toEqual({ unreviewed: ['team/reviewer'] });
  review(host, 'second');
  expect(handIn(host, undefined)).toEqual({ unreviewed: ['team/reviewer'] });
  expect(handIn(host, 'second')).toBe('completed');
});

test('a review that goes on after a crash is still about the files that it began with', () => {
  const host = start(REVIEW_LAST);
  review(host, 'first', (task) => {
    host.resume();
    host.from(task, { type: 'reviewing', files: 'second' });
  });
  expect(handIn(host, 'second')).toEqual({ unreviewed: ['team/reviewer'] });
});

test('a serious finding that stands sends the root back, and the loop ends', () => {
  const host = start(REVIEW_LAST);
  review(host, 'files', (task) => ['medium', 'high'].forEach((severity) => report(host, task, severity)));
  while (host.turns.has('t1')) host.end('t1', 'Done.');
  expect(host.all('requirement.missed').map(({ miss }) => miss)).toEqual(Array(4).fill({ findings: ['f2'] }));
  expect(host.state.ending.reason).toMatchObject({
    code: 'incomplete',
    message: expect.stringContaining('f2'),
  });
});
