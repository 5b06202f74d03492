// The console's page imports this file too, so it must not use Node's modules.
import prettyMilliseconds from 'pretty-ms';

const NAMED = 5;

/** A number, or the digits of one, with commas between the thousands. */
export function figure(amount: number | string): string {
  return String(amount).replace(/(?<!\.\d*)\B(?=(\d{3})+\b)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first few of `count` names, and how many more there are. */
export function nameSome(names: string[], count = names.length): string {
  return names.slice(0, NAMED).join(', ') + (count > NAMED ? ` and ${count - NAMED} more` : '');
}

/** Rounded for reading, and never negative, since a clock may be set back. */
export function elapsed(ms: number): string {
  return prettyMilliseconds(Math.max(0, ms), { unitCount: 2, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

/** Enough of a digest to tell revisions apart by eye. */
export function shortDigest(digest: string): string {
  return digest.slice(0, 'sha256:'.length + 12);
}

/** A time in milliseconds since 1970, as in `2026-03-31 14:00 UTC`. */
export function utcMinute(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
