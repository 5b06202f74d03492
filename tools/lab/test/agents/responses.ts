// What each vendor answers when a request cannot be served. Give one to a request's `respond`.
import { sendEvents, sendJson } from '../support/mock-model.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';

const anthropicError = (status, type, message, headers?) => (response) =>
  sendJson(response, status, { type: 'error', error: { type, message } }, headers);
const googleError = (code, status, message, details?) => (response) =>
  sendJson(response, code, { error: { code, status, message, details } });
const openAiError = (status, error, headers?) => (response) => sendJson(response, status, { error }, headers);
const openAiEvent = (type, body) => (response) => sendEvents(response, [[type, { type, response: body }]]);
const ending =
  ({ wire }, finish, text = 'The first finding is') =>
  (response, request) =>
    wire.answer(request, response, { text, finish });

const secondsUntil = (time) => Math.ceil((time - Date.now()) / 1000);

const chatGptLimit = (resetAt) =>
  openAiError(429, {
    type: 'usage_limit_reached',
    message: 'The usage limit has been reached',
    plan_type: 'pro',
    resets_at: Math.ceil(resetAt / 1000),
  });
const noQuota = openAiError(429, {
  type: 'insufficient_quota',
  code: 'insufficient_quota',
  message: 'You exceeded your current quota, please check your plan and billing details.',
});
const noCredit = openAiError(402, { message: 'This request needs more than the account holds.' });

/** `usageLimit(resetAt)` takes milliseconds since the epoch. For Claude, call `subscribe` first. */
export const RESPONSES = {
  claude: {
    usageLimit: (resetAt, claim = 'five_hour') =>
      anthropicError(429, 'rate_limit_error', "This request would exceed your account's rate limit.", {
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-reset': Math.ceil(resetAt / 1000),
        'anthropic-ratelimit-unified-representative-claim': claim,
        'retry-after': secondsUntil(resetAt),
      }),
    spendLimit: (day) =>
      anthropicError(
        400,
        'invalid_request_error',
        `You have reached your specified API usage limits. You will regain access on ${day} at 00:00 UTC.`,
      ),
    lowCredit: anthropicError(
      400,
      'invalid_request_error',
      'Your credit balance is too low to access the Anthropic API.',
    ),
    noCredit,
    contextFull: anthropicError(
      400,
      'invalid_request_error',
      'prompt is too long: 1200000 tokens > 1000000 maximum',
    ),
    refusal: ending(claude, 'refusal'),
    cutOff: ending(claude, 'max_tokens'),
  },
  codex: {
    usageLimit: chatGptLimit,
    noQuota,
    noCredit,
    contextFull: openAiEvent('response.failed', {
      error: { code: 'context_length_exceeded', message: 'Too long.' },
    }),
    refusal: openAiEvent('response.failed', { error: { code: 'cyber_policy' } }),
    filtered: openAiEvent('response.incomplete', { incomplete_details: { reason: 'content_filter' } }),
    cutOff: openAiEvent('response.incomplete', { incomplete_details: { reason: 'max_output_tokens' } }),
    servedBy: (model) => (response, request) =>
      codex.wire.answer(request, response.setHeader('openai-model', model), { text: 'No findings.' }),
  },
  gemini: {
    usageLimit: (resetAt) => (response) => {
      const seconds = secondsUntil(resetAt);
      const wait = `${Math.floor(seconds / 3600)}h${Math.floor(seconds / 60) % 60}m${seconds % 60}s`;
      const message = `You have exhausted your capacity on this model. Your quota will reset after ${wait}.`;
      const type = 'type.googleapis.com/google.rpc';
      googleError(429, 'RESOURCE_EXHAUSTED', message, [
        { '@type': `${type}.ErrorInfo`, reason: 'QUOTA_EXHAUSTED', domain: 'cloudcode-pa.googleapis.com' },
        { '@type': `${type}.RetryInfo`, retryDelay: `${seconds}s` },
      ])(response);
    },
    spendLimit: googleError(429, 'RESOURCE_EXHAUSTED', 'Your project has exceeded its monthly spending cap.'),
    noCredit,
    contextFull: googleError(
      400,
      'INVALID_ARGUMENT',
      'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
    ),
    refusal: ending(gemini, 'SAFETY'),
    cutOff: ending(gemini, 'MAX_TOKENS'),
    malformed: ending(gemini, 'MALFORMED_FUNCTION_CALL', "I'll start by looking at the diff."),
    brokenOff: ending(gemini, null),
    empty: ending(gemini, 'STOP', ''),
  },
  opencode: {
    usageLimit: (resetAt) =>
      openAiError(429, { message: 'Usage limit reached.' }, { 'retry-after': secondsUntil(resetAt) }),
    chatGptLimit,
    noQuota,
    noCredit,
    contextFull: openAiError(400, {
      code: 'context_length_exceeded',
      message: "This model's maximum context length is 8192 tokens.",
    }),
    refusal: ending(opencode, 'content_filter'),
    cutOff: ending(opencode, 'length'),
  },
};

/** Puts Claude on a subscription, without which it does not read the headers of a usage limit. */
export function subscribe({ env }) {
  delete env.ANTHROPIC_API_KEY;
  env.CLAUDE_CODE_OAUTH_TOKEN = 'dummy-token';
}
