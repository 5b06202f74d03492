import { FareroError } from '@farero/base';
import { parseDuration, type LimitSettings, type Settings } from '@farero/store';
import { DEFAULT_LIMITS, DEFAULT_MAX_WAIT_MS, type Limits } from '@farero/workflows';

const LIMIT_NAMES = [
  'maxParallel',
  'maxTasks',
  'maxTokens',
  'maxCost',
  'timeoutMs',
  'idleTimeoutMs',
  'maxWaitMs',
] as const;

/** The defaults, then the user's settings, then the project's where they are lower, then the caller's. */
export function resolveLimits(
  { user, project }: Settings,
  asked: Partial<Limits> = {},
  warn: (text: string) => void,
): Limits {
  const limits = { ...DEFAULT_LIMITS, ...fromSettings(user.limits) };
  const ofProject = fromSettings(project.limits);
  for (const name of LIMIT_NAMES) {
    // Only `maxWaitMs` can be absent.
    const [value, ceiling = DEFAULT_MAX_WAIT_MS] = [ofProject[name], limits[name]];
    if (value === undefined) continue;
    if (value <= ceiling) limits[name] = value;
    else
      warn(
        `The project file cannot raise limits.${name.replace(/Ms$/, '')}. Raise it in your own settings, or with its flag.`,
      );
  }
  return { ...limits, ...checkLimits(asked) };
}

/** Checks the limits that are set, and drops the rest. */
export function checkLimits(limits: Partial<Limits>): Partial<Limits> {
  const checked: Partial<Limits> = {};
  for (const name of LIMIT_NAMES) {
    const value = limits[name];
    if (value === undefined) continue;
    const [isCount, mayBeZero] = [name !== 'maxCost', name === 'maxWaitMs'];
    if (!(
      (mayBeZero ? value >= 0 : value > 0) && (isCount ? Number.isSafeInteger(value) : Number.isFinite(value))
    )) {
      throw new FareroError('refused', 'bad-limit', `${name} cannot be ${value}.`, {
        hint: `Give a ${isCount ? 'whole ' : ''}number ${mayBeZero ? 'of 0 or more' : 'above zero'}.`,
      });
    }
    checked[name] = value;
  }
  return checked;
}

function fromSettings({ timeout, idleTimeout, maxWait, ...counts }: LimitSettings = {}): Partial<Limits> {
  const millisecondsOf = (text?: string): number | undefined =>
    text === undefined ? undefined : parseDuration(text, 0);
  return checkLimits({
    ...counts,
    timeoutMs: millisecondsOf(timeout),
    idleTimeoutMs: millisecondsOf(idleTimeout),
    maxWaitMs: millisecondsOf(maxWait),
  });
}
