import { expect, test } from 'vitest';
import { plainError } from '../src/acp/plain-error.ts';

const body = (message) => JSON.stringify({ type: 'error', error: { type: 'some_error', message } });

test.each([
  [['Internal error', { details: '401 Incorrect API key.' }], '401 Incorrect API key.'],
  [
    [`Internal error: API Error: 429 ${body('Slow down.')}`, { errorKind: 'rate_limit' }],
    'API Error: 429 Slow down.',
  ],
  [[`[${body(body('Quota exceeded.'))}]`], 'Quota exceeded.'],
  [[`status 400: ${body('Too long')}, url: http://a.test`], 'status 400: Too long, url: http://a.test'],
  [['Request failed', 'Try again in 20s.'], 'Request failed: Try again in 20s.'],
  [['Overloaded', { message: 'Overloaded, try later.' }], 'Overloaded, try later.'],
  [['Same.', { error: 'Same.' }], 'Same.'],
  [['Expected {"a": but got nothing'], 'Expected {"a": but got nothing'],
  [[{ error: 'invalid_grant', error_description: 'It has expired.' }], 'invalid_grant: It has expired.'],
  [
    [`400 ${JSON.stringify({ error: { message: 'Failed', metadata: { raw: body('Too long') } } })}`],
    '400 Failed: Too long',
  ],
  [['Internal error', { code: 'EACCES', path: '/x/config.json' }], 'EACCES: /x/config.json'],
  [['Internal error', { retryAfterMs: 5 }], 'no reason was given.'],
])('%j is said as %j', (parts, expected) => {
  expect(plainError(...parts)).toBe(expected);
});
