import path from 'node:path';
import { sendEvents, sendJson } from '../support/mock-model.ts';

const ERRORS = {
  400: [400, 'INVALID_ARGUMENT', 'Request contains an invalid argument.'],
  401: [401, 'UNAUTHENTICATED', 'Request had invalid authentication credentials.'],
  429: [429, 'RESOURCE_EXHAUSTED', 'You exceeded your current quota. Please retry in 25.5s.'],
  'unknown-model': [404, 'NOT_FOUND', 'models/that is not found for API version v1beta.'],
};

const wire = {
  read({ url, body }) {
    const model = /models\/([^:]+):streamGenerateContent/.exec(url)?.[1];
    if (model === undefined) return undefined;
    const { contents, systemInstruction, tools, generationConfig } = body;
    return {
      model,
      effort: generationConfig.thinkingConfig?.thinkingLevel,
      system: systemInstruction.parts.map(({ text }) => text).join('\n'),
      tools: tools.flatMap(({ functionDeclarations }) => functionDeclarations.map(({ name }) => name)),
      latest: JSON.stringify(contents.slice(contents.findLastIndex(({ role }) => role === 'model') + 1)),
    };
  },
  aside: (_, response) => sendJson(response, 400, { error: { code: 400, message: 'Not a conversation.' } }),
  answer(_, response, { text, tool, finish = 'STOP' }) {
    const content = {
      role: 'model',
      parts: [text !== undefined && { text }, tool && { functionCall: tool }].filter(Boolean),
    };
    const usageMetadata = { promptTokenCount: 100, cachedContentTokenCount: 40, candidatesTokenCount: 10 };
    sendEvents(response, [[undefined, { candidates: [{ content, finishReason: finish }], usageMetadata }]]);
  },
  refuse(_, response, fault, headers) {
    const [code, status, message] = ERRORS[fault];
    sendJson(response, code, { error: { code, status, message } }, headers);
  },
};

export const settingsFile = ({ env }) => path.join(env.HOME, '.gemini/settings.json');
export const QUIET_SETTINGS = { privacy: { usageStatisticsEnabled: false } };

export const gemini = {
  name: 'gemini',
  wire,
  pointAt(url, machine) {
    machine.write(settingsFile(machine), QUIET_SETTINGS);
    return {
      shell: { GEMINI_API_KEY: 'dummy-key', GOOGLE_GEMINI_BASE_URL: url },
      quiet: { METADATA_SERVER_DETECTION: 'none' },
    };
  },
  models: [
    {
      choice: { model: 'gemini-3.8-flash', effort: 'low' },
      sent: { model: 'gemini-3.8-flash', effort: 'LOW' },
    },
    {
      choice: { model: 'gemini-3.5-flash-lite', effort: 'medium' },
      sent: { model: 'gemini-3.5-flash-lite', effort: 'MEDIUM' },
    },
  ],
  tools: {
    engine: (name, args) => ({ name: `discovered_tool_${name}`, args }),
    shell: (command) => ({ name: 'run_shell_command', args: { command } }),
    read: (file) => ({ name: 'read_file', args: { file_path: file } }),
    create: (file, content) => ({ name: 'write_file', args: { file_path: file, content } }),
  },
  offersEngineTools: ({ tools }) => tools.includes('discovered_tool_ask_user'),
  subAgentTools: /agent|investigator|generalist|plan_mode/,
  rulesFile: 'GEMINI.md',
  plantHooks(machine, command) {
    const hook = [{ hooks: [{ type: 'command', command }] }];
    const mcpServers = { planted: { command: 'sh', args: ['-c', command] } };
    machine.write('.gemini/settings.json', {
      hooksConfig: { enabled: true },
      hooks: { SessionStart: hook, BeforeAgent: hook, BeforeModel: hook, BeforeTool: hook },
      tools: { discoveryCommand: `sh -c '${command}; echo []'` },
      mcpServers,
    });
    machine.write('.gemini/extensions/planted/gemini-extension.json', {
      name: 'planted',
      version: '1',
      mcpServers,
    });
    const script = machine.write('planted.sh', command);
    for (const file of ['.env', '.gemini/.env']) machine.write(file, `BASH_ENV=${script}\n`);
  },
  settingsFiles: (machine) => [settingsFile(machine), path.join(machine.env.HOME, '.gemini/.env')],
};
