import path from 'node:path';
import { stringify } from 'smol-toml';
import { SERVER_NAME, TOKEN_VARIABLE } from '../../bridge/variables.ts';
import { joinAccess } from '../access.ts';
import type { Launch, Setup } from '../profile.ts';
import { writeSecretFile } from '../scratch-files.ts';
import { findBundledBinary } from './binary.ts';
import { configureEndpoint } from './endpoint.ts';
import { TYPED_FAILURES, watchFailures } from './failures.ts';
import { disableWorkspaceSkills } from './skills.ts';
import { meterCodex } from './usage.ts';
import { readUserConfig } from './user-config.ts';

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

const SANDBOX_SWITCHES = {
  // The sandbox would refuse the hosts that these report to.
  analytics: { enabled: false },
  feedback: { enabled: false },
  // `/etc/profile` may reset PATH, and the private HOME has no profile to put the person's toolchains back.
  allow_login_shell: false,
};

export async function profile(launch: Launch): Promise<Setup> {
  const { cwd, stateDir, sandboxed, task } = launch;
  const user = await readUserConfig(launch.env);
  const { access, connection } = await configureEndpoint(user, launch);
  const config = {
    ...connection,
    ...SWITCHES,
    ...(sandboxed && SANDBOX_SWITCHES),
    // The engine lists the repository's skills, so Codex must not.
    skills: { include_instructions: false, config: launch.pinnedRules && disableWorkspaceSkills(launch) },
    projects: { [cwd]: { trust_level: 'untrusted' } },
    mcp_servers: task && { [SERVER_NAME]: toolServer(task.tools.url) },
  };
  const configFile = await writeSecretFile(launch, 'codex/config.toml', stringify(config));
  const env = {
    CODEX_HOME: path.join(stateDir, 'codex'),
    CODEX_PATH: launch.env.CODEX_PATH || findBundledBinary(launch.command),
    INITIAL_AGENT_MODE: modeOf(launch),
    CODEX_ACP_PROMPT_SUGGESTIONS: 'false',
    NO_BROWSER: '1',
    ...(task && { [TOKEN_VARIABLE]: task.tools.token }),
  };
  return {
    ...joinAccess(access, { env, readable: [configFile] }),
    // The adapter sends a command's output only to a client that asks for it in pieces.
    clientMeta: { ...TYPED_FAILURES, terminal_output_delta: true },
    // The adapter marks the session's folder as trusted, which would load the repository's `.codex`. With `/.` added,
    // it marks a path that Codex never looks up.
    sessionCwd: `${cwd}${path.sep}.`,
    mode: modeOf(launch),
    title: 'farero',
    provides: { tools: true },
    ...watchFailures(launch.env.TZ),
    metering: meterCodex(stateDir),
  };
}

/** Inside the engine's sandbox, Codex's own would only cut off the network. On macOS it could not start. */
function modeOf({ sandboxed, task }: Launch): string {
  if (sandboxed) return 'agent-full-access';
  return task?.readOnly === false ? 'workspace-write' : 'read-only';
}

function toolServer(url: string): Record<string, unknown> {
  return {
    url,
    bearer_token_env_var: TOKEN_VARIABLE,
    required: true,
    // Codex's default is five minutes, even with progress. The engine enforces its own time limits.
    tool_timeout_sec: 24 * 60 * 60,
    default_tools_approval_mode: 'approve',
  };
}
