import { expect, test } from 'vitest';
import { msUntilReset } from '../../src/profiles/codex/reset-time.ts';

test.each([
  ['3:45 PM', 'UTC', '2027-01-01T12:00:00Z', '2027-01-01T15:46:00Z'],
  ['12:05 AM', 'Asia/Kolkata', '2027-01-01T18:31:00Z', '2027-01-01T18:36:00Z'],
  ['12:05 PM', ':America/New_York', '2027-01-01T12:00:00Z', '2027-01-01T17:06:00Z'],
  ['Jan 2nd, 2027 3:45 AM', 'Asia/Tokyo', '2027-01-01T12:00:00Z', '2027-01-01T18:46:00Z'],
  // Clocks change before the reset, and then show its time twice.
  ['Mar 15th, 2027 9:00 AM', 'America/New_York', '2027-03-12T12:00:00Z', '2027-03-15T13:01:00Z'],
  ['Nov 7th, 2027 1:30 AM', 'America/New_York', '2027-11-05T12:00:00Z', '2027-11-07T06:31:00Z'],
  // The time has just passed, once with midnight in between.
  ['11:59 PM', 'UTC', '2027-01-02T00:00:01Z', '2027-01-02T00:00:00Z'],
  ['3:00 AM', 'UTC', '2027-01-02T00:00:01Z', '2027-01-02T03:01:00Z'],
  ['9:00 AM', 'UTC', '2027-01-02T10:00:00Z', '2027-01-02T10:00:00Z'],
])('"%s" in %s, read at %s, is over at %s', (time, zone, now, over) => {
  const wait = msUntilReset(`Try again at ${time}.`, zone, Date.parse(now));
  expect(wait).toBe(Date.parse(over) - Date.parse(now));
});

test('there is no wait without a time, or in a zone that is not known', () => {
  expect(msUntilReset('Try again later.', 'UTC')).toBeUndefined();
  expect(msUntilReset('Try again at 3:45 PM.', 'Nowhere/Land')).toBeUndefined();
});
