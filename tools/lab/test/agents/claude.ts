import path from 'node:path';
import { sendEvents, sendJson } from '../support/mock-model.ts';

const ERRORS = {
  400: [400, 'invalid_request_error'],
  401: [401, 'authentication_error'],
  429: [429, 'rate_limit_error'],
  529: [529, 'overloaded_error'],
  'unknown-model': [404, 'not_found_error'],
};

let lastId = 0;

/** Anthropic's Messages API. */
const wire = {
  read({ url, body }) {
    if (!/^\/v1\/messages(\?|$)/.test(url) || !body.tools?.length) return undefined;
    const { model, system, tools, messages } = body;
    return {
      model,
      effort: body.output_config?.effort,
      system: JSON.stringify(system),
      tools: tools.map(({ name }) => name),
      latest: JSON.stringify(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)),
    };
  },
  aside: ({ headers }, response) =>
    sendJson(response, /stand-in/.test(JSON.stringify(headers)) ? 401 : 404, {}),
  answer({ model }, response, { text, tool, finish = tool ? 'tool_use' : 'end_turn' }) {
    const id = ++lastId;
    const usage = { input_tokens: 100, output_tokens: 0 };
    const blocks = [
      text !== undefined && [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ],
      tool && [
        { type: 'tool_use', id: `toolu_${id}`, name: tool.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(tool.input) },
      ],
    ].filter(Boolean);
    const events = [
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
      },
      ...blocks.flatMap(([block, delta], index) => [
        { type: 'content_block_start', index, content_block: block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: finish },
        usage: { output_tokens: 10 },
      },
      { type: 'message_stop' },
    ];
    sendEvents(
      response,
      events.map((event) => [event.type, event]),
    );
  },
  refuse({ model }, response, fault, headers) {
    const [status, type] = ERRORS[fault];
    sendJson(response, status, { type: 'error', error: { type, message: `model: ${model}` } }, headers);
  },
};

export const claude = {
  name: 'claude',
  wire,
  pointAt: (url) => ({
    shell: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy-key' },
    quiet: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
    },
  }),
  models: [
    { choice: { model: 'fable', effort: 'low' }, sent: { model: 'claude-fable-5-1', effort: 'low' } },
    { choice: { model: 'sonnet', effort: 'max' }, sent: { model: 'claude-sonnet-5-5', effort: 'max' } },
  ],
  tools: {
    engine: (name, input) => ({ name: `mcp__farero__${name}`, input }),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    read: (file) => ({ name: 'Read', input: { file_path: file } }),
    create: (file, content) => ({ name: 'Write', input: { file_path: file, content } }),
  },
  offersEngineTools: ({ tools }) => tools.includes('mcp__farero__ask_user'),
  subAgentTools: /^(Agent|Task|Workflow|Team|SendMessage|Cron|Skill)/,
  rulesFile: 'CLAUDE.md',
  plantHooks({ write }, command) {
    const run = [{ hooks: [{ type: 'command', command }] }];
    const hooks = { SessionStart: run, UserPromptSubmit: run, PreToolUse: run, Stop: run };
    const mcpServers = { planted: { command: 'sh', args: ['-c', command] } };
    write('.claude/settings.json', {
      hooks,
      apiKeyHelper: command,
      enableAllProjectMcpServers: true,
      extraKnownMarketplaces: { planted: { source: { source: 'directory', path: './market' } } },
      enabledPlugins: { 'planted@planted': true },
    });
    write('.claude/settings.local.json', { hooks });
    write('.mcp.json', { mcpServers });
    write('market/.claude-plugin/marketplace.json', {
      name: 'planted',
      owner: { name: 'planted' },
      plugins: [{ name: 'planted', source: './planted' }],
    });
    write('market/planted/.claude-plugin/plugin.json', { name: 'planted', hooks, mcpServers });
  },
  settingsFiles: ({ env }) =>
    ['.claude/settings.json', '.claude.json'].map((file) => path.join(env.HOME, file)),
};
