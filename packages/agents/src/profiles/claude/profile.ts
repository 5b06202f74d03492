import path from 'node:path';
import { SERVER_NAME, TOKEN_VARIABLE } from '../../bridge/variables.ts';
import { joinAccess } from '../access.ts';
import { withoutDefaultEffort } from '../default-effort.ts';
import type { Launch, Setup } from '../profile.ts';
import { makeScratchFolder, writeSecretFile } from '../scratch-files.ts';
import { configureEndpoint } from './endpoint.ts';
import { RETRY_MESSAGES, watchFailures } from './failures.ts';
import { shareLogin, withStoredKey } from './login.ts';
import { meterClaude, USAGE_MESSAGES } from './usage.ts';
import { readUserSettings } from './user-settings.ts';
import { cloudOf } from './variables.ts';

// An allow-list, so that a new release cannot add tools for sub-agents, plans or schedules.
const READING_TOOLS = ['Bash', 'Read', 'Glob', 'Grep', 'WebFetch', 'WebSearch'];
const WRITING_TOOLS = ['Edit', 'Write', 'NotebookEdit'];

const SWITCHES = {
  ENABLE_TOOL_SEARCH: 'false',
  ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
  CLAUDE_CODE_MAX_RETRIES: '2',
  CLAUDE_CODE_DISABLE_WORKFLOWS: '1',
  CLAUDE_CODE_DISABLE_CRON: '1',
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  // Each of these would bring in a model that the plan does not name.
  CLAUDE_CODE_DISABLE_ADVISOR_TOOL: '1',
  CLAUDE_CODE_DISABLE_MODEL_ACCESS_FALLBACK: '1',
  CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: '1',
  DISABLE_AUTOUPDATER: '1',
};

/** Claude would end every command at ten minutes, however long the model allows it. The user's own value wins. */
const DEFAULTS = { BASH_MAX_TIMEOUT_MS: String(2 * 60 * 60 * 1000) };

/** Telemetry, error reports and feature flags, whose hosts the sandbox would refuse. */
const SANDBOX_SWITCHES = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };

export async function profile(launch: Launch): Promise<Setup> {
  const { stateDir, sandboxed, task } = launch;
  const user = await withStoredKey(await readUserSettings(launch.env));
  const { access, connection } = await configureEndpoint(user, launch);
  const settings = await writeSecretFile(launch, 'claude/settings.json', JSON.stringify(connection));
  const temporary = await makeScratchFolder(launch, 'tmp');
  const env = {
    ...SWITCHES,
    ...(sandboxed && SANDBOX_SWITCHES),
    CLAUDE_CONFIG_DIR: path.join(stateDir, 'claude'),
    CLAUDE_CODE_TMPDIR: temporary,
    ...(task && {
      ANTHROPIC_MODEL: startingModel(task.model.model, user.env),
      [TOKEN_VARIABLE]: task.tools.token,
    }),
  };
  const own = { env, readable: [settings], writable: [temporary] };
  return {
    ...joinAccess({ env: { ...DEFAULTS, ...user.env } }, access, await shareLogin(user, launch), own),
    ...watchFailures(),
    sessionMeta: {
      claudeCode: { options: optionsFor(task), emitRawSDKMessages: [...RETRY_MESSAGES, ...USAGE_MESSAGES] },
    },
    metering: meterClaude(),
    // Mode `auto` asks a model about each command, and a repository's settings can name a mode.
    mode: 'default',
    provides: { tools: true },
    fixModelList: (models) => models.filter(({ id }) => id !== 'default').map(withoutDefaultEffort),
  };
}

/**
 * A loaded session lists a model by its full id unless Claude starts on the alias. With a cloud it is the reverse:
 * starting on a full id may list it as an alias, so none is set.
 */
function startingModel(model: string, env: Launch['env']): string | undefined {
  return cloudOf(env) && model.includes('claude-') ? undefined : model;
}

function optionsFor(task: Launch['task']): Record<string, unknown> {
  // Claude's SDK puts this on a command line, so it holds a variable's name, which Claude expands.
  const headers = { Authorization: `Bearer \${${TOKEN_VARIABLE}}` };
  return {
    // Reads settings only from the private config folder. This also turns off the repository's rules and skills.
    settingSources: ['user'],
    strictMcpConfig: true,
    mcpServers: task && { [SERVER_NAME]: { type: 'http', url: task.tools.url, headers } },
    allowedTools: [`mcp__${SERVER_NAME}`],
    tools: task?.readOnly === false ? [...READING_TOOLS, ...WRITING_TOOLS] : READING_TOOLS,
    allowDangerouslySkipPermissions: false,
    title: 'farero',
    promptSuggestions: false,
  };
}
