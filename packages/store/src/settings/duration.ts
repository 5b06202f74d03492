import { FareroError } from '@farero/base';
import parse from 'parse-duration';

const PART = String.raw`\d+(\.\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)`;

// The parser skips what it does not know, reads "1,5h" as fifteen hours and "10" as milliseconds.
const DURATION = new RegExp(`^${PART}( ?${PART}){0,4}$`, 'i');

export const DURATION_HINT = 'Write a number above zero and its unit, such as 90s, 10m, 1h30m or 2d.';

/** Milliseconds, or undefined unless the whole text is a length of time of at least `minMs`. */
export function durationOf(text: string, minMs = 1): number | undefined {
  const ms = text.trim() === '0' || DURATION.test(text.trim()) ? Math.round(parse(text) ?? 0) : -1;
  return ms >= minMs && Number.isSafeInteger(ms) ? ms : undefined;
}

/** Milliseconds in a text such as `10m`. Anything else is refused. */
export function parseDuration(text: string, minMs = 1): number {
  const ms = durationOf(text, minMs);
  if (ms !== undefined) return ms;
  throw new FareroError('refused', 'bad-duration', `${JSON.stringify(text)} is not a duration.`, {
    hint: DURATION_HINT,
  });
}
