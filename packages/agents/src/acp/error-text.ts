// Vendors report a spent account, a full context and a refusal as a bad request or a rate limit, so only the error's
// text tells them apart. These patterns are applied to errors, never to a model's reply.
import { isPassing, MAX_RETRY_AFTER_MS, type FailureKind } from '@farero/workflows';
import type { DetailedFailure } from '../agent-error.ts';

/** Bounds the time that the patterns take. */
const MAX_SCANNED_CHARS = 4000;

const PHRASES: [FailureKind, RegExp[]][] = [
  [
    'spend-limit',
    [
      /\b(API Error:|status) 402\b|payment required/i,
      /insufficient[ _](quota|credit|balance|funds)|credit balance is too low|out of credits|credits are depleted/i,
      /specified (workspace )?API usage limits|billing_hard_limit/i,
      // Not "exceeded your current quota", which Google also says of a limit per minute.
      /Quota exceeded\. Check your plan and billing/,
    ],
  ],
  [
    'context-full',
    [
      /prompt is too long|context[ _]length[ _]exceeded|maximum context length|ran out of room in the model/i,
      /exceeds (the )?(model )?(available )?context (window|limit|size)|input token count[^.]{0,20} exceeds/i,
    ],
  ],
  ['refusal', [/content management policy|flagged (for|as) p|content for safety reasons/i]],
];

/** Temporary errors contain these too, as advice or as the name of a service that is down. */
const WEAK_PHRASES: [FailureKind, RegExp[]][] = [
  ['spend-limit', [/spend(ing)?[ _](cap|limit)/i]],
  ['refusal', [/content[ _](filter|policy)/i]],
];
const SERVICE_IS_DOWN = /unavailable|timed out|timeout/i;
/** An error that names a shorter wait than this is not a spend limit. */
const MIN_SPEND_LIMIT_WAIT_MS = 3_600_000;

const UNITS_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const UNIT = String.raw`(\d+(?:\.\d+)?) ?(ms|d|h|m|s)(?:ays?|ours?|rs?|in(?:ute)?s?|ec(?:ond)?s?)?(?![a-z]),? ?`;
const DURATION = new RegExp(`(?:retry|try again|resets?) (?:in|after) ((?:${UNIT})+)`, 'i');
const RETURN_TIME = /regain access on (\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/;
/** In the body of ChatGPT's answer to a subscriber. */
const RESET_TIME = /"resets_at": ?(\d+)/;

/** Corrects a failure's kind, and adds its wait, from the vendor's error text. */
export function refineByErrorText(failure: DetailedFailure, text: string): DetailedFailure {
  const words = text.slice(0, MAX_SCANNED_CHARS);
  const wait = parseWaitMs(words);
  const passesSoon =
    (failure.kind === 'outage' && SERVICE_IS_DOWN.test(words)) ||
    (isPassing(failure) && wait !== undefined && wait < MIN_SPEND_LIMIT_WAIT_MS);
  const phrases = passesSoon ? PHRASES : [...PHRASES, ...WEAK_PHRASES];
  const named = phrases.find(([, patterns]) => patterns.some((pattern) => pattern.test(words)))?.[0];
  const typed = { ...failure, kind: named ?? failure.kind };
  return failure.retryAfterMs === undefined ? withRetryAfter(typed, wait) : typed;
}

/** A negative wait becomes zero. An invalid or excessive one is left out. */
export function withRetryAfter(failure: DetailedFailure, ms: number | undefined): DetailedFailure {
  const retryAfterMs = Math.max(0, Math.ceil(ms ?? NaN));
  return retryAfterMs <= MAX_RETRY_AFTER_MS ? { ...failure, retryAfterMs } : failure;
}

function parseWaitMs(words: string): number | undefined {
  const [, day, time = ''] = RETURN_TIME.exec(words) ?? [];
  if (day !== undefined) return Date.parse(`${day}T${time}Z`) - Date.now();
  const [, seconds] = RESET_TIME.exec(words) ?? [];
  if (seconds !== undefined) return Number(seconds) * 1000 - Date.now();
  const [, duration] = DURATION.exec(words) ?? [];
  if (duration === undefined) return undefined;
  return [...duration.toLowerCase().matchAll(new RegExp(UNIT, 'g'))].reduce(
    (total, [, amount, unit = '']) => total + Number(amount) * (UNITS_MS[unit] ?? NaN),
    0,
  );
}
