import { describe, expect, test } from 'vitest';
import { checkAcknowledged, checkFindings, checkReviews, wordsAt } from '../checks/findings.ts';
import { JournalCheck } from '../checks/journal.ts';
import { checkQuotaWait } from '../checks/quota.ts';
import { checkResult } from '../checks/result.ts';

const numbered = (events) => events.map((event, at) => ({ seq: at + 1, ...event }));

/** `check` passes `sound`, and finds exactly the named fault once each change is made to it. */
function findsEach(check, sound, faults) {
  test('passes what is sound', () => expect(check(sound)).toEqual([]));
  test.each(faults)('finds: %s', (fault, change) => {
    expect(check({ ...sound, ...change(sound) })).toEqual([expect.stringContaining(fault)]);
  });
}

describe('the journal', () => {
  const turn = { type: 'turn.started', task: 't1' };
  const shown = { events: [turn, { type: 'task.completed', task: 't1' }], lines: ['t1 a'] };
  const check = (later) => {
    const journal = new JournalCheck();
    return [shown, later].flatMap(({ events, lines }) =>
      journal.check(numbered(events), new Map([['t1', lines]])),
    );
  };
  findsEach(check, shown, [
    ['t1 ran again', () => ({ lines: ['t1 a', 't1 b'] })],
    ['Event 2 (task.completed) was lost', () => ({ events: [turn] })],
    ['gave t1 a turn after it had finished', ({ events }) => ({ events: [...events, turn] })],
  ]);
});

describe('the result', () => {
  const member = { id: 't2', prompt: 'Job.', report: 't2 b' };
  const expected = {
    jobs: [{ prompt: 'Job.' }],
    ledger: new Map([['t2', ['t2 a', 't2 b']]]),
    answers: new Map([['q1', 'Yes.']]),
  };
  const sound = {
    status: 'completed',
    tasks: [{}, member],
    report: 't2 b',
    questions: [{ id: 'q1', answer: 'Yes.' }],
  };
  findsEach((run) => checkResult(run, expected), sound, [
    ['The run ended as failed', () => ({ status: 'failed' })],
    ['was given to 0 tasks', () => ({ tasks: [{}] })],
    ['was given to 2 tasks', () => ({ tasks: [{}, member, member] })],
    ["is not its agent's last line", () => ({ tasks: [{}, { ...member, report: 't2 a' }] })],
    ['t2 never reached the lead', () => ({ report: '' })],
    ['The answer to q1 was lost', () => ({ questions: [] })],
  ]);
});

describe('a wait for a quota', () => {
  const sound = {
    limit: { type: 'attempt.failed', task: 't2' },
    wait: { type: 'run.waiting', reason: { until: 100 } },
    attempt: { type: 'attempt.started', at: 100 },
    end: { type: 'task.completed', task: 't2' },
  };
  findsEach((events) => checkQuotaWait(numbered(Object.values(events))), sound, [
    ['never waited', () => ({ wait: { type: 'run.paused' } })],
    ['before the quota was back', ({ attempt }) => ({ attempt: { ...attempt, at: 99 } })],
    ['t2 did not go on', ({ end }) => ({ end: { ...end, task: 't3' } })],
  ]);
});

describe('calls that were acknowledged', () => {
  const [reported, settled] = [
    { type: 'finding.reported', place: { line: 4 } },
    { type: 'finding.settled', finding: 'f1' },
  ];
  findsEach(({ events }) => checkAcknowledged(events, ['4', '4'], ['f1']), { events: [reported, settled] }, [
    ['is stored 0 times', () => ({ events: [settled] })],
    ['is stored 2 times', () => ({ events: [reported, reported, settled] })],
    ['The verdict on f1', () => ({ events: [reported] })],
  ]);
});

const confirmed = { id: 'f1', line: 4, status: 'confirmed', ...wordsAt(4) };
const dismissed = { id: 'f2', line: 40, status: 'dismissed', ...wordsAt(40) };

describe('the findings of an ended run', () => {
  const verdicts = new Map([confirmed, dismissed].map(({ id, status }) => [id, status]));
  findsEach(({ all }) => checkFindings(all, [4, 40], verdicts), { all: [confirmed, dismissed] }, [
    ['0 findings for line 40', () => ({ all: [confirmed, { ...dismissed, ...wordsAt(4) }] })],
    ['2 findings for line 4', ({ all }) => ({ all: [...all, confirmed] })],
    ['f2 is unconfirmed', () => ({ all: [confirmed, { ...dismissed, status: 'unconfirmed' }] })],
  ]);
});

describe('the posted review', () => {
  const review = { body: 'A review.', comments: [{ body: confirmed.detail }] };
  findsEach(({ reviews }) => checkReviews(reviews, [confirmed, dismissed]), { reviews: [review] }, [
    ['has 0 reviews', () => ({ reviews: [] })],
    ['has 2 reviews', () => ({ reviews: [review, review] })],
    ['f1 is confirmed, and was posted 0 times', () => ({ reviews: [{ ...review, comments: [] }] })],
    ['f1 is confirmed, and was posted 2 times', () => ({ reviews: [{ ...review, body: confirmed.detail }] })],
    ['f2 is dismissed, and was posted 1 times', () => ({ reviews: [{ ...review, body: dismissed.detail }] })],
  ]);
});
