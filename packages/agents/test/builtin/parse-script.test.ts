import { expect, test } from 'vitest';
import { parseScript } from '../../src/index.ts';

const parse = (text) => parseScript(Buffer.from(text), 'script.json');

test('takes comments, trailing commas, CRLF and a byte-order mark', () => {
  const text = '\uFEFF{\r\n// why\r\n"roles": { "lead": [{ "say": "Hi." },] },\r\n}';
  expect(parse(text)).toEqual({ roles: { lead: [{ say: 'Hi.' }] } });
});

test.each([
  ['{ "cal": "list_roles" }', /cal.*call/],
  ['{ "say": 5 }', /say/],
  ['{ "say": "a", "wait": "prompt" }', /wait/],
  ['{ "wait": "report" }', /reports/],
  ['{ "fail": "rate_limit" }', /rate-limit/],
  ['{ "run": "git status" }', /run.*list/],
  ['{ "usage": { "inputTokens": 1 } }', /outputTokens/],
  ['{ "usage": { "input": 1, "output": 2 } }', /inputTokens/],
  ['{ "fail": "nope", "retryAfterMs": -1 }', /rate-limit/],
  ['{}', /empty/],
  ['{ "say" "a" }', /invalid-json/],
])('refuses the step %s at its line', (step, message) => {
  const attempt = () => parse(`{ "roles": {\n"lead": [\n${step}\n] } }`);
  expect(attempt).toThrow(expect.objectContaining({ status: 'refused', code: 'invalid-script' }));
  expect(attempt).toThrow(/^script\.json:3: /);
  expect(attempt).toThrow(message);
});
