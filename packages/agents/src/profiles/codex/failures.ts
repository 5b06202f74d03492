import type { FailureKind } from '@farero/workflows';
import * as z from 'zod';
import { refineByErrorText, withRetryAfter } from '../../acp/error-text.ts';
import { plainError } from '../../acp/plain-error.ts';
import type { DetailedFailure } from '../../agent-error.ts';
import { excerpt } from '../../excerpt.ts';
import { MAX_RETRY_WAIT_MS, type Setup } from '../profile.ts';
import { msUntilReset } from './reset-time.ts';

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
const retryNotice = z.object({ update: withFailure });
const rerouteNotice = z.object({
  update: z.object({
    sessionUpdate: z.literal('notice'),
    title: z.literal('Model rerouted'),
    description: z.string(),
  }),
});

// Codex has no category for these failures, and passes on only the server's text.
const UNKNOWN_MODEL =
  /^unexpected status 404\b|model_not_found|\bmodel\b.{0,200} (does not exist|is not supported)/;
const CUT_OFF = 'Incomplete response returned, reason: max_output_tokens';
const REROUTE = /^Switched from \S+ to (\S{1,200}) /;

/** Another try at the same request would end the same way. */
const PERMANENT_KINDS: FailureKind[] = ['spend-limit', 'refusal', 'context-full', 'cut-off'];

/** Codex's error when it tries to renew its login in the sandbox, where `shareLogin` gives it an invalid URL. */
const CANNOT_RENEW = 'builder error';

export function watchFailures(
  zone: string | undefined,
): Pick<Setup, 'failureOfAnswer' | 'onExtension' | 'switchedModel'> {
  return {
    failureOfAnswer(answer): DetailedFailure | undefined {
      const reported = withFailure.safeParse(answer).data;
      return reported && failureOf(reported, zone);
    },
    onExtension(_method, params): DetailedFailure | undefined {
      const reported = retryNotice.safeParse(params).data?.update;
      return reported && failureOfRetry(failureOf(reported, zone));
    },
    switchedModel: (params) =>
      REROUTE.exec(rerouteNotice.safeParse(params).data?.update.description ?? '')?.[1],
  };
}

/** Codex announces each retry, and then waits for as long as the server said. It does not always tell how long. */
function failureOfRetry(failure: DetailedFailure): DetailedFailure | undefined {
  if (PERMANENT_KINDS.includes(failure.kind)) return failure;
  if (failure.retryAfterMs === undefined) return failure.kind === 'rate-limit' ? failure : undefined;
  return failure.retryAfterMs > MAX_RETRY_WAIT_MS ? { ...failure, kind: 'rate-limit' } : undefined;
}

function failureOf(reported: SessionFailure, zone: string | undefined): DetailedFailure {
  const text = reported.details ?? reported.title;
  if (text === CANNOT_RENEW) {
    return {
      kind: 'auth',
      message: "Codex's login has run out or was refused. If a resume does not renew it, run `codex login`.",
    };
  }
  const message = `Codex's request failed: ${plainError(text)}`;
  const failure = { kind: kindOf(reported, text), message, details: excerpt(reported, 2000) };
  return refineByErrorText(withRetryAfter(failure, msUntilReset(text, zone)), text);
}

function kindOf({ category, title, actions }: SessionFailure, text: string): FailureKind {
  if (category === 'access') return 'auth';
  // If a new session would help, the limit is the context window.
  if (category === 'limit') return actions.includes('new_session') ? 'context-full' : 'rate-limit';
  if (UNKNOWN_MODEL.test(title)) return 'unknown-model';
  if (text.includes(CUT_OFF)) return 'cut-off';
  return category === 'service' || category === 'connection' ? 'outage' : 'rejected';
}
