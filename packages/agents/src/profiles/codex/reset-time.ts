// Codex says when a usage limit ends only in words, by the clock of its own time zone and without the seconds:
// "Try again at 3:45 PM." for today, and "Try again at Jan 2nd, 2027 3:45 PM." for another day.

const RESET_TIME = /try again at (?:([a-z]{3}) (\d\d?)[a-z]{2}, (\d{4}) )?(\d\d?):(\d\d) ([AP])M/i;
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** The wait until the end of the minute that `text` names. `zone` is the agent's `TZ`. */
export function msUntilReset(text: string, zone: string | undefined, now = Date.now()): number | undefined {
  const [, month, day, year, hour, minute, half] = RESET_TIME.exec(text) ?? [];
  const clock = hour === undefined ? undefined : clockOf(zone);
  if (clock === undefined) return undefined;
  const timeOfDay = (((Number(hour) % 12) + (half === 'P' ? 12 : 0)) * 60 + Number(minute)) * MINUTE_MS;
  // Midnight may have passed since Codex wrote the text.
  const days =
    month === undefined
      ? [now - MINUTE_MS, now].map((time) => Math.floor(clock(time) / DAY_MS) * DAY_MS)
      : [Date.UTC(Number(year), MONTHS.indexOf(month), Number(day))];
  const waits = days.map((midnight) => timeOf(midnight + timeOfDay, clock) + MINUTE_MS - now);
  return waits.find((wait) => wait > -MINUTE_MS) ?? 0;
}

/** Converts a time to a zone's wall-clock time, expressed as if that were UTC. */
type Clock = (time: number) => number;

function clockOf(zone: string | undefined): Clock | undefined {
  // An agent usually has the engine's own `TZ`, which may be no zone's name.
  if (zone === process.env.TZ) return (time) => time - new Date(time).getTimezoneOffset() * MINUTE_MS;
  try {
    // The Swedish locale formats dates as ISO 8601.
    const options = { timeZone: zone?.replace(/^:/, ''), dateStyle: 'short', timeStyle: 'medium' } as const;
    const format = new Intl.DateTimeFormat('sv', options);
    return (time) => Date.parse(`${format.format(time).replace(' ', 'T')}Z`);
  } catch {
    return undefined;
  }
}

/** When clocks are put back they show an hour twice. The later time is taken, which cannot be too early. */
function timeOf(shown: number, clock: Clock): number {
  const [before = NaN, after = NaN] = [shown - DAY_MS, shown + DAY_MS].map(
    (near) => shown - (clock(near) - near),
  );
  return clock(after) === shown ? after : before;
}
