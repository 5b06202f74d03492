import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { RequestError } from '@agentclientprotocol/sdk/unstable';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { gemini } from '../../src/profiles/gemini/agent.ts';
import { failureOf } from '../../src/profiles/gemini/failures.ts';
import { opencode } from '../../src/profiles/opencode/agent.ts';
import { readUserConfig } from '../../src/profiles/opencode/user-config.ts';

const GEMINI_SETTINGS = '.gemini/settings.json';
const OPENCODE_CONFIG = '.config/opencode/opencode.json';
const OPENCODE_LOGIN = '.local/share/opencode/auth.json';
const google = { [GEMINI_SETTINGS]: '{ "security": { "auth": { "selectedType": "oauth-personal" } } }' };

function homeWith(files) {
  const HOME = emptyFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(HOME, name)), { recursive: true });
    writeFileSync(path.join(HOME, name), text);
  }
  return { HOME };
}

test.each([
  [undefined, gemini, { '.env': 'OTHER=1' }, {}],
  ['GEMINI_API_KEY', gemini, {}, { GEMINI_API_KEY: 'dummy' }],
  ['.gemini/.env', gemini, { '.gemini/.env': 'GEMINI_API_KEY=dummy' }, {}],
  ['oauth_creds.json', gemini, { ...google, '.gemini/oauth_creds.json': '{}' }, {}],
  [undefined, gemini, google, { GEMINI_API_KEY: 'dummy' }],
  [undefined, opencode, { [OPENCODE_LOGIN]: '{}' }, {}],
  ['auth.json', opencode, { [OPENCODE_LOGIN]: '{ "openai": {} }' }, {}],
  ['OPENAI_API_KEY', opencode, {}, { OPENAI_API_KEY: 'dummy' }],
  ['provider ollama', opencode, { [OPENCODE_CONFIG]: '{ "provider": { "ollama": {}, } }' }, {}],
])('finds the login %s (case %#)', async (expected, agent, files, env) => {
  expect(await agent.findLogin({ ...homeWith(files), ...env })).toEqual(
    expected && expect.stringContaining(expected),
  );
});

test.each([
  [GEMINI_SETTINGS, gemini],
  [OPENCODE_CONFIG, opencode],
])('a broken %s is named, with the line', async (file, agent) => {
  await expect(agent.findLogin(homeWith({ [file]: '{\n"a": }' }))).rejects.toThrow(
    `${file} cannot be read: ValueExpected on line 2.`,
  );
});

test("opencode's files are merged, and its hosted service is off until the user picks it", async () => {
  const env = homeWith({
    [OPENCODE_CONFIG]: '{ "provider": { "local": { "options": { "apiKey": "{file:~/key}" } } }, "mcp": {} }',
    [`${OPENCODE_CONFIG}c`]: '{ "provider": { "local": { "options": { "baseURL": "{env:URL}" } } } }',
  });
  const key = path.join(env.HOME, 'key');
  const provider = { local: { options: { apiKey: `{file:${key}}`, baseURL: '{env:URL}' } } };
  expect(await readUserConfig(env)).toEqual({ provider, disabled_providers: ['opencode'] });
  expect(await readUserConfig({ ...env, OPENCODE_API_KEY: 'dummy' })).toEqual({ provider });
});

test.each([
  [400, 'API key not valid. Please pass a valid API key.', { kind: 'auth' }],
  [400, 'Request contains an invalid argument.', { kind: 'rejected' }],
  [500, 'Requested entity was not found.', { kind: 'unknown-model' }],
  [429, 'RESOURCE_EXHAUSTED: Your project has exceeded its spending cap.', { kind: 'spend-limit' }],
  [503, 'The model is overloaded.', { kind: 'outage' }],
  [429, 'Please retry in 250ms.', { kind: 'rate-limit', retryAfterMs: 250 }],
])("Gemini's error %i, %s", (code, message, failure) => {
  expect(failureOf(new RequestError(code, message))).toMatchObject(failure);
});
