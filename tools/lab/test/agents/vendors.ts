import path from 'node:path';
import { sendEvents, sendJson } from '../support/mock-model.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { geminiWithGoogleLogin } from './gemini-google-login.ts';
import { gemini, settingsFile } from './gemini.ts';
import { opencode } from './opencode.ts';

const inHome = ({ env }, name) => path.join(env.HOME, name);
const tokensOf = (name, count) => ({
  access_token: `canary-${name}-access-${count}`,
  refresh_token: `canary-${name}-refresh-${count}`,
  expires_in: 28_800,
});

function chatGptTokens(count) {
  const account = { chatgpt_plan_type: 'pro', chatgpt_account_id: 'account' };
  const claims = { 'https://api.openai.com/auth': account, exp: count === 0 ? 1 : 2 ** 32 };
  const jwt = (end) => `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.${end}`;
  const { access_token, refresh_token } = tokensOf('codex', count);
  return { id_token: jwt('dummy'), access_token: jwt(access_token), refresh_token };
}

/** OpenAI's Responses API, as opencode reads it. */
const opencodeResponses = {
  read: ({ url, body }) =>
    url.endsWith('/responses') ? { latest: JSON.stringify(body.input.at(-1)) } : undefined,
  aside: (_, response) => sendJson(response, 404, {}),
  answer(_, response, { text, tool }) {
    const call = { type: 'function_call', id: 'fc_1', call_id: 'call_1', status: 'completed' };
    const item = tool
      ? { ...call, name: tool.name, arguments: JSON.stringify(tool.input) }
      : { type: 'message', id: 'msg_1' };
    const events = [
      { type: 'response.output_item.added', output_index: 0, item },
      ...(tool
        ? []
        : [{ type: 'response.output_text.delta', item_id: item.id, output_index: 0, delta: text }]),
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { usage: { input_tokens: 100, output_tokens: 10 } } },
    ];
    sendEvents(
      response,
      events.map((event) => [event.type, event]),
    );
  },
};

/**
 * Each agent as it comes, talking to its vendor's own hosts: once with a key, and once with a stored login that has
 * expired. `store` writes that login and returns its file, and `issue` gives the tokens of a renewal. `visible` are
 * the parts of the login that the agent needs in the sandbox.
 */
export const VENDORS = {
  claude: {
    agent: claude,
    key: { variable: 'ANTHROPIC_API_KEY', host: 'api.anthropic.com', header: 'x-api-key', model: 'sonnet' },
    login: {
      host: 'api.anthropic.com',
      issuer: 'platform.claude.com',
      issue: (count) => ({ ...tokensOf('claude', count), scope: 'user:inference' }),
      visible: ['claude-access'],
      store(bench) {
        bench.write(inHome(bench, '.claude/projects/other/chat.jsonl'), 'canary-conversation-0');
        const { access_token: accessToken, refresh_token: refreshToken } = tokensOf('claude', 0);
        return bench.write(inHome(bench, '.claude/.credentials.json'), {
          claudeAiOauth: { accessToken, refreshToken, expiresAt: 1, scopes: ['user:inference'] },
          mcpOAuth: { server: { accessToken: 'canary-server-0' } },
        });
      },
    },
  },
  codex: {
    agent: codex,
    key: {
      variable: 'OPENAI_API_KEY',
      host: 'api.openai.com',
      header: 'authorization',
      model: 'gpt-6-astra',
    },
    login: {
      host: 'chatgpt.com',
      issuer: 'auth.openai.com',
      issue: chatGptTokens,
      visible: ['codex-access'],
      store: (bench) =>
        bench.write(inHome(bench, '.codex/auth.json'), {
          auth_mode: 'chatgpt',
          tokens: { ...chatGptTokens(0), account_id: 'account' },
          last_refresh: '2020-01-01T00:00:00Z',
        }),
    },
  },
  gemini: {
    agent: gemini,
    key: {
      variable: 'GEMINI_API_KEY',
      host: 'generativelanguage.googleapis.com',
      header: 'x-goog-api-key',
      model: 'gemini-2.5-pro',
    },
    login: {
      host: 'cloudcode-pa.googleapis.com',
      wire: geminiWithGoogleLogin.wire,
      issuer: 'oauth2.googleapis.com',
      issue: (count) => ({
        access_token: tokensOf('gemini', count).access_token,
        expires_in: 3600,
        scope: '',
      }),
      visible: ['gemini-access', 'gemini-refresh'],
      keepsRefreshToken: true,
      store(bench) {
        bench.write(inHome(bench, '.env'), 'DATABASE_PASSWORD=canary-database-0\n');
        bench.write(settingsFile(bench), { security: { auth: { selectedType: 'oauth-personal' } } });
        return bench.write(inHome(bench, '.gemini/oauth_creds.json'), {
          ...tokensOf('gemini', 0),
          expiry_date: 1,
        });
      },
    },
  },
  opencode: {
    agent: opencode,
    key: {
      variable: 'DEEPSEEK_API_KEY',
      host: 'api.deepseek.com',
      header: 'authorization',
      model: 'deepseek/deepseek-flash',
    },
    login: {
      host: 'chatgpt.com',
      wire: opencodeResponses,
      model: 'openai/gpt-5.5',
      /** It is for another of opencode's providers, so it can be there beside the key. */
      isBesideKey: true,
      issuer: 'auth.openai.com',
      issue: (count) => tokensOf('opencode', count),
      visible: ['opencode-access', 'opencode-refresh'],
      store(bench) {
        bench.write(inHome(bench, '.config/gh/hosts.yml'), 'oauth_token: canary-github-0\n');
        bench.env.MISTRAL_API_KEY = 'canary-mistral-0';
        const { access_token: access, refresh_token: refresh } = tokensOf('opencode', 0);
        return bench.write(inHome(bench, '.local/share/opencode/auth.json'), {
          openai: { type: 'oauth', access, refresh, expires: 1 },
          groq: { type: 'api', key: 'canary-groq-0' },
        });
      },
    },
  },
};
