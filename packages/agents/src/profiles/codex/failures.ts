import type { Failure, FailureKind } from '@farero/workflows';
import * as z from 'zod';
import { excerpt } from '../../excerpt.ts';
import { LONGEST_WAIT_MS } from '../profile.ts';

/** Without this extension, the adapter ends a failed turn normally and gives the error as the model's reply. */
export const TYPED_FAILURES = { jetbrains: { air: { version: 1, capabilities: ['sessionFailure'] } } };

const sessionFailure = z.object({
  category: z.string(),
  title: z.string(),
  details: z.string().optional(),
  actions: z.array(z.string()),
});
type SessionFailure = z.infer<typeof sessionFailure>;

const withFailure = z
  .object({ _meta: z.object({ jetbrains: z.object({ air: z.object({ sessionFailure }) }) }) })
  .transform(({ _meta }) => _meta.jetbrains.air.sessionFailure);
const notice = z.object({ update: withFailure });

// Codex has no type for these two, and passes on only the server's words.
const UNKNOWN_MODEL =
  /^unexpected status 404\b|model_not_found|\bmodel\b.* (does not exist|is not supported)/;
const RETRY_TIME = /try again in (\d+(?:\.\d+)?) ?(ms|s)/;

/** What Codex says when it would renew its login in the sandbox, where it has no address for that. */
const CANNOT_RENEW = 'builder error';

export function failureOfAnswer(answer: unknown): Failure | undefined {
  const reported = withFailure.safeParse(answer).data;
  return reported && failureOf(reported);
}

/** Codex announces each retry, and then waits for as long as the server said. It does not always tell how long. */
export function failureOfLongWait(params: unknown): Failure | undefined {
  const reported = notice.safeParse(params).data?.update;
  if (reported === undefined) return undefined;
  const failure = failureOf(reported);
  if (failure.retryAfterMs === undefined) return failure.kind === 'rate-limit' ? failure : undefined;
  return failure.retryAfterMs > LONGEST_WAIT_MS ? { ...failure, kind: 'rate-limit' } : undefined;
}

function failureOf(reported: SessionFailure): Failure {
  const text = reported.details ?? reported.title;
  if (text === CANNOT_RENEW) {
    return {
      kind: 'auth',
      message: "Codex's login has run out or was refused. If a resume does not renew it, run `codex login`.",
    };
  }
  const [, wait, unit] = RETRY_TIME.exec(text) ?? [];
  return {
    kind: kindOf(reported),
    message: `Codex's request failed: ${excerpt(text, 1000)}`,
    ...(wait !== undefined && { retryAfterMs: Math.ceil(Number(wait) * (unit === 'ms' ? 1 : 1000)) }),
  };
}

function kindOf({ category, title, actions }: SessionFailure): FailureKind {
  if (category === 'access') return 'auth';
  // A limit that a new session lifts is that of the context, which no waiting helps.
  if (category === 'limit') return actions.includes('new_session') ? 'rejected' : 'rate-limit';
  if (UNKNOWN_MODEL.test(title)) return 'unknown-model';
  return category === 'service' || category === 'connection' ? 'outage' : 'rejected';
}
