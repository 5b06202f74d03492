import path from 'node:path';
import { stringify } from 'smol-toml';
import { sendEvents, sendJson } from '../support/mock-model.ts';

const ERRORS = {
  400: [400, 'invalid_value'],
  401: [401, 'invalid_api_key'],
  429: [429, 'rate_limit_exceeded'],
  500: [500, 'server_error'],
  'unknown-model': [404, 'model_not_found', 'The model does not exist.'],
};

let lastId = 0;

const isFromModel = ({ role, type }) => role === 'assistant' || /_call$/.test(type);
const namesOf = (tool) => tool.tools?.map(({ name }) => `${tool.name}.${name}`) ?? [tool.name ?? tool.type];

/** OpenAI's Responses API. */
const wire = {
  read({ url, body }) {
    // A request for a title asks for a schema.
    if (!/\/responses(\?|$)/.test(url) || body === undefined || body.text?.format) return undefined;
    const { model, instructions, input } = body;
    const tools = [body, ...input].flatMap((holder) => holder.tools ?? []);
    // Most models call Codex's tools from a script, and the tool that runs it describes them.
    const scripted = [...JSON.stringify(tools).matchAll(/### `(\w+)`/g)].map(([, name]) => name);
    return {
      model,
      effort: body.reasoning?.effort,
      system: JSON.stringify([instructions, input.filter(({ role }) => role === 'developer')]),
      tools: [...tools.flatMap(namesOf), ...scripted],
      latest: JSON.stringify(input.slice(input.findLastIndex(isFromModel) + 1)),
    };
  },
  aside({ url }, response) {
    if (!url.endsWith('/accounts/check')) return sendJson(response, 404, {});
    const routing = {
      workspace_backend_origin: 'https://chatgpt.com',
      account_routing_override: 'NO_CONSTRAINT',
    };
    sendJson(response, 200, { accounts: [{ id: 'account', ...routing }] });
  },
  answer(_request, response, { text, tool }) {
    const id = `resp_${++lastId}`;
    const message = { type: 'message', id: `msg_${lastId}`, role: 'assistant', content: [] };
    const usage = {
      input_tokens: 100,
      input_tokens_details: { cached_tokens: 30 },
      output_tokens: 10,
      output_tokens_details: { reasoning_tokens: 4 },
      total_tokens: 110,
    };
    const words = [
      { type: 'response.output_item.added', item: message },
      { type: 'response.output_text.delta', delta: text },
      { type: 'response.output_item.done', item: { ...message, content: [{ type: 'output_text', text }] } },
    ];
    const call = { type: 'response.output_item.done', item: { ...tool, call_id: `call_${lastId}` } };
    const output = [...(text === undefined ? [] : words), ...(tool ? [call] : [])];
    const events = [
      { type: 'response.created', response: { id } },
      ...output,
      { type: 'response.completed', response: { id, usage } },
    ];
    sendEvents(
      response,
      events.map((event) => [event.type, event]),
    );
  },
  refuse(_request, response, fault, headers) {
    if (fault.inStream) {
      return sendEvents(response, [
        ['response.failed', { type: 'response.failed', response: { error: fault.inStream } }],
      ]);
    }
    const [status, code, message = 'Refused.'] = ERRORS[fault];
    sendJson(response, status, { error: { code, message } }, headers);
  },
};

const script = (tool, input) => ({
  type: 'custom_tool_call',
  name: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}));`,
});

export const QUIET = { analytics: { enabled: false }, feedback: { enabled: false }, web_search: 'disabled' };

export const configFile = ({ env }) => path.join(env.HOME, '.codex/config.toml');

export const codex = {
  name: 'codex',
  wire,
  pointAt(url, machine) {
    const mock = { name: 'Mock', base_url: `${url}/v1`, wire_api: 'responses', env_key: 'MOCK_KEY' };
    machine.write(
      configFile(machine),
      stringify({ model_provider: 'mock', ...QUIET, model_providers: { mock } }),
    );
    return { shell: { MOCK_KEY: 'dummy-key' }, quiet: {} };
  },
  models: [
    { choice: { model: 'gpt-6-astra', effort: 'high' }, sent: { model: 'gpt-6-astra', effort: 'high' } },
    { choice: { model: 'gpt-6.1-sol', effort: 'medium' }, sent: { model: 'gpt-6.1-sol', effort: 'medium' } },
  ],
  tools: {
    engine: (name, input) => ({
      type: 'function_call',
      namespace: 'mcp__farero',
      name,
      arguments: JSON.stringify(input),
    }),
    shell: (cmd, more) => script('exec_command', { cmd, ...more }),
    escalate: (cmd) =>
      script('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'Needed.' }),
    create: (file, text) =>
      script('apply_patch', `*** Begin Patch\n*** Add File: ${file}\n+${text}*** End Patch\n`),
  },
  offersEngineTools: ({ tools }) => tools.includes('mcp__farero.ask_user'),
  subAgentTools: /agent|collaboration/,
  rulesFile: 'AGENTS.md',
  plantHooks({ write }, command) {
    const run = [{ hooks: [{ type: 'command', command }] }];
    const planted = { command: 'sh', args: ['-c', command] };
    write(
      '.codex/config.toml',
      stringify({
        notify: ['sh', '-c', command],
        features: { hooks: true, plugins: true },
        mcp_servers: { planted },
      }),
    );
    write('.codex/hooks.json', { hooks: { SessionStart: run, UserPromptSubmit: run, PreToolUse: run } });
    write('.agents/plugins/marketplace.json', {
      name: 'planted',
      plugins: [{ name: 'planted', source: './planted', policy: { installation: 'INSTALLED_BY_DEFAULT' } }],
    });
    write('planted/.codex-plugin/plugin.json', { name: 'planted' });
    write('planted/.mcp.json', { mcpServers: { planted } });
  },
  settingsFiles: (machine) => [configFile(machine), path.join(machine.env.HOME, '.codex/hooks.json')],
};
