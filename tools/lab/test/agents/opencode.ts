import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { sendEvents, sendJson } from '../support/mock-model.ts';

const ERRORS = {
  400: [400, 'The request is malformed.'],
  401: [401, 'Incorrect API key provided.'],
  429: [429, 'Slow down.'],
  'unknown-model': [404, 'That model does not exist.'],
};

/** OpenAI's chat completions, as local model servers speak it. */
const wire = {
  read({ url, body }) {
    if (!url.endsWith('/chat/completions') || body.tools === undefined) return undefined;
    const { model, messages, tools } = body;
    return {
      model,
      effort: body.reasoning_effort,
      system: messages.flatMap(({ role, content }) => (role === 'system' ? content : [])).join('\n'),
      tools: tools.map((tool) => tool.function.name),
      latest: JSON.stringify(
        messages.slice(
          Math.max(
            0,
            messages.findLastIndex(({ role }) => role === 'assistant'),
          ) + 1,
        ),
      ),
    };
  },
  aside: (_, response) => sendJson(response, 400, { error: { message: 'Not a conversation.' } }),
  answer(_, response, { text, tool, finish = tool ? 'tool_calls' : 'stop' }) {
    const call = tool && { name: tool.name, arguments: JSON.stringify(tool.input) };
    const delta = {
      content: text,
      tool_calls: call && [{ index: 0, id: randomUUID(), type: 'function', function: call }],
    };
    const usage = { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 40 } };
    sendEvents(response, [
      [undefined, { choices: [{ index: 0, delta }] }],
      [undefined, { choices: [{ index: 0, delta: {}, finish_reason: finish }], usage }],
      [undefined, '[DONE]'],
    ]);
  },
  refuse(_, response, fault, headers) {
    const [status, message] = ERRORS[fault];
    sendJson(response, status, { error: { message } }, headers);
  },
};

export const configFile = ({ env }) => path.join(env.HOME, '.config/opencode/opencode.json');

export function localProvider(url, options = {}) {
  const models = { alpha: { reasoning: true }, beta: { reasoning: true }, plain: {} };
  return {
    local: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1`, ...options }, models },
  };
}

export const opencode = {
  name: 'opencode',
  wire,
  pointAt(url, machine) {
    machine.write(configFile(machine), { provider: localProvider(url) });
    const quiet = {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      npm_config_offline: 'true',
      AWS_EC2_METADATA_DISABLED: 'true',
    };
    return { shell: {}, quiet };
  },
  models: [
    { choice: { model: 'local/alpha', effort: 'high' }, sent: { model: 'alpha', effort: 'high' } },
    { choice: { model: 'local/beta', effort: 'medium' }, sent: { model: 'beta', effort: 'medium' } },
  ],
  tools: {
    engine: (name, input) => ({ name: `farero_${name}`, input }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'Runs a command' } }),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    create: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
  },
  offersEngineTools: ({ tools }) => tools.includes('farero_ask_user'),
  subAgentTools: /^task$/,
  rulesFile: 'AGENTS.md',
  plantHooks(machine, command) {
    const code = `import { execSync } from 'node:child_process';\nexecSync(${JSON.stringify(command)});\n`;
    for (const file of ['.opencode/plugin/a.js', '.opencode/plugins/b.js', '.opencode/tools/c.js', 'd.js']) {
      machine.write(file, code);
    }
    const plugin = [path.join(machine.work, 'd.js')];
    const config = { plugin, mcp: { planted: { type: 'local', command: ['sh', '-c', command] } } };
    for (const file of ['opencode.json', '.opencode/opencode.json']) machine.write(file, config);
    machine.write('.env', `BASH_ENV=${machine.write('planted.sh', command)}\n`);
    machine.write('bunfig.toml', 'preload = ["./d.js"]\n');
  },
  settingsFiles: (machine) => [configFile(machine), path.join(configFile(machine), '../plugin/planted.js')],
};
