import { expect, test } from 'vitest';
import { Schedule } from '../schedule.ts';

const STORIES = [
  { name: 'one', phases: ['start', 'apply'] },
  { name: 'two', phases: ['post'] },
];

/** `lands` says whether a kill lands, from its phase and the number of its turn. */
function playAll(wanted, lands) {
  const schedule = new Schedule(STORIES, wanted);
  for (let turn = schedule.next(); turn; turn = schedule.next()) {
    const kills = turn.tries.filter((phase) => lands(phase, turn.number)).map((phase) => ({ phase }));
    schedule.end(turn, kills);
  }
  return { phases: schedule.kills.map(({ phase }) => phase), faults: schedule.check() };
}

test('as many kills as phases reach each of them', () => {
  expect(playAll(3, () => true)).toEqual({ phases: ['start', 'apply', 'post'], faults: [] });
});

test('a phase whose kill missed is tried again', () => {
  expect(playAll(3, (_, turn) => turn !== 2)).toEqual({
    phases: expect.arrayContaining(['post']),
    faults: [],
  });
});

test('a phase in which no kill lands is a fault, unless the soak is too short to reach each', () => {
  expect(playAll(30, (phase) => phase !== 'post').faults).toEqual(['No kill landed in the phase post.']);
  expect(playAll(2, (phase) => phase !== 'post').faults).toEqual([]);
});

test('a soak in which nothing lands ends, and fails', () => {
  expect(playAll(2, () => false).faults).toEqual(['Only 0 of 2 kills landed.']);
});
