import path from 'node:path';
import type { Usage } from '@farero/workflows';
import { stringify } from 'smol-toml';
import { turnEnd } from '../../acp/schemas.ts';
import { TOKEN_VARIABLE } from '../../bridge/variables.ts';
import { SERVER_NAME } from '../../session/tool-server.ts';
import { usageOfTokens } from '../../session/usage-meter.ts';
import type { Launch, Setup } from '../profile.ts';
import { repositoryRules } from '../repository-rules.ts';
import { writeStateFile } from '../state-files.ts';
import { failureOfAnswer, failureOfLongWait, TYPED_FAILURES } from './failures.ts';
import { shareLogin } from './login.ts';
import { readUserConfig, type UserConfig } from './user-config.ts';

const FEATURES_OFF = [
  ...['multi_agent', 'multi_agent_v2', 'goals', 'memories'],
  ...['hooks', 'plugins', 'remote_plugin', 'apps', 'tool_suggest', 'skill_mcp_dependency_install'],
  ...['browser_use', 'computer_use', 'image_generation'],
  ...['daemon_auto_start', 'unbounded_connection_retries'],
  // A snapshot would put the shell's variables, keys included, on disk.
  'shell_snapshot',
];

const SWITCHES = {
  check_for_update_on_startup: false,
  agents: { enabled: false },
  features: {
    ...Object.fromEntries(FEATURES_OFF.map((name) => [name, false])),
    code_mode: { direct_only_tool_namespaces: [`mcp__${SERVER_NAME}`] },
  },
};

export async function profile(launch: Launch): Promise<Setup> {
  const { cwd, stateDir, task } = launch;
  const user = await readUserConfig(launch.env);
  const folder = path.join(stateDir, 'codex');
  const { store, ...login } = await shareLogin(user, folder, launch);
  const config = {
    ...connectionOf(user),
    ...SWITCHES,
    cli_auth_credentials_store: store,
    projects: { [cwd]: { trust_level: 'untrusted' } },
    mcp_servers: task && { [SERVER_NAME]: toolServer(task.tools.url) },
  };
  const configFile = await writeStateFile(stateDir, 'codex/config.toml', stringify(config));
  return {
    env: {
      ...user.env,
      ...login.env,
      CODEX_HOME: folder,
      INITIAL_AGENT_MODE: modeOf(launch),
      CODEX_ACP_PROMPT_SUGGESTIONS: 'false',
      NO_BROWSER: '1',
      ...(task && { [TOKEN_VARIABLE]: task.tools.token }),
    },
    renewal: login.renewal,
    secretFiles: [configFile],
    readable: [configFile, ...login.readable],
    clientMeta: TYPED_FAILURES,
    // The adapter marks the session's folder as trusted, which would load the repository's `.codex`. It files that
    // under the path as spelled here, and Codex looks it up by the plain one.
    sessionCwd: `${cwd}${path.sep}.`,
    mode: modeOf(launch),
    title: 'farero',
    rules: task && (await repositoryRules(cwd, ['AGENTS.md', 'AGENTS.override.md'])),
    gives: { tools: true },
    failureOfAnswer,
    onExtension: (_method, params) => failureOfLongWait(params),
    usageOf,
  };
}

/** The adapter's output tokens already hold the thought tokens. */
function usageOf(answer: unknown): Usage | undefined {
  const { usage } = turnEnd.parse(answer);
  return usage ? usageOfTokens({ ...usage, thoughtTokens: 0 }) : undefined;
}

/** Inside the engine's sandbox, Codex's own would only cut off the network. On macOS it could not start. */
function modeOf({ sandboxed, task }: Launch): string {
  if (sandboxed) return 'agent-full-access';
  return task?.readOnly === false ? 'workspace-write' : 'read-only';
}

function connectionOf({ connection, provider }: UserConfig): Record<string, unknown> {
  if (provider === undefined) return connection;
  // Codex takes a number of retries only for a provider that the user defined in full.
  const retries = 'name' in provider && { request_max_retries: 1, stream_max_retries: 2 };
  return {
    ...connection,
    model_providers: { [connection.model_provider ?? 'openai']: { ...provider, ...retries } },
  };
}

function toolServer(url: string): Record<string, unknown> {
  return {
    url,
    bearer_token_env_var: TOKEN_VARIABLE,
    required: true,
    default_tools_approval_mode: 'approve',
  };
}
