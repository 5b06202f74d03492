import { randomUUID } from 'node:crypto';
import { joinAccess } from '../access.ts';
import { withoutDefaultEffort } from '../default-effort.ts';
import type { Launch, Setup } from '../profile.ts';
import { OUTPUT_OPTION, READ_ONLY_GIT_COMMANDS, UNSAFE_SHELL_CHARS } from '../read-only-git.ts';
import { writeSecretFile } from '../scratch-files.ts';
import { writeStateFile } from '../state-files.ts';
import { withCatalogName } from './catalog.ts';
import { configureEndpoints } from './endpoints.ts';
import { CONFIG_FOLDER, makePrivateFolders } from './folders.ts';
import { moduleGuard } from './module-guard.ts';
import { foldersPlugin, NO_NESTED_RULES_PLUGIN, relayPlugin } from './plugins.ts';
import { REPORT_PLUGIN, readReports } from './reports.ts';
import { OPENCODE_METERING } from './usage.ts';
import { readUserConfig } from './user-config.ts';

const SWITCHES = {
  // This also turns off the repository's AGENTS.md.
  OPENCODE_DISABLE_PROJECT_CONFIG: '1',
  OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  // A file index for its own user interface.
  OPENCODE_DISABLE_FFF: '1',
  // Pure mode would turn off farero's plugin, the only one in the private folder.
  OPENCODE_PURE: '0',
};

/** The sandbox would refuse the catalog's host. opencode uses the user's copy, or else its built-in one. */
const SANDBOX_SWITCHES = { OPENCODE_DISABLE_MODELS_FETCH: '1' };

/** opencode's default for a tool call is one minute. The engine enforces its own time limits. */
const TOOL_TIMEOUT_MS = 24 * 60 * 60 * 1000;

export async function profile(launch: Launch): Promise<Setup> {
  const { stateDir, sandboxed, task } = launch;
  const write = (name: string, text: string): Promise<string> =>
    writeStateFile(stateDir, `${CONFIG_FOLDER}/${name}`, text);
  const providers = await configureEndpoints(await readUserConfig(launch.env), launch);
  const folders = await makePrivateFolders(launch, providers.packages);
  const config = JSON.stringify({ ...providers.config, ...configFor(task, folders.canSearch) });
  const configFile = await writeSecretFile(launch, `${CONFIG_FOLDER}/opencode.json`, config);
  // opencode adds this file to the system prompt as it is, without expanding `{file:}`.
  if (task) await write('AGENTS.md', task.instructions);
  const plugins = [
    moduleGuard(folders.modules),
    relayPlugin(providers.relayed),
    foldersPlugin(launch),
    REPORT_PLUGIN,
    NO_NESTED_RULES_PLUGIN,
  ];
  await write('plugin/farero.js', plugins.join(''));
  // opencode also serves its sessions on loopback, by default to anyone.
  const env = { ...SWITCHES, ...(sandboxed && SANDBOX_SWITCHES), OPENCODE_SERVER_PASSWORD: randomUUID() };
  return {
    ...readReports(),
    ...joinAccess(providers.access, folders, { env, readable: [configFile] }),
    metering: OPENCODE_METERING,
    provides: { instructions: true },
    fixModelList: (models) =>
      models.map((model) => withCatalogName(withoutDefaultEffort(model), providers.catalog)),
  };
}

function configFor(task: Launch['task'], canSearch: boolean): object {
  const off = { disable: true };
  return {
    $schema: 'https://opencode.ai/config.json',
    share: 'disabled',
    snapshot: false,
    // Language servers and formatters would run programs from the repository.
    lsp: false,
    formatter: false,
    agent: { title: off, plan: off, general: off, explore: off },
    permission: {
      task: 'deny',
      skill: 'deny',
      question: 'deny',
      webfetch: 'ask',
      ...(!canSearch && { grep: 'deny', glob: 'deny' }),
      ...(task?.readOnly === false
        ? { edit: 'ask', bash: 'ask' }
        : { edit: 'deny', bash: readingCommands() }),
    },
    experimental: { continue_loop_on_deny: true, mcp_timeout: TOOL_TIMEOUT_MS },
  };
}

/** The last pattern that matches decides. */
function readingCommands(): Record<string, string> {
  return Object.fromEntries([
    ['*', 'ask'] as const,
    ...READ_ONLY_GIT_COMMANDS.map((name) => [`git ${name} *`, 'allow'] as const),
    ...[OUTPUT_OPTION, ...UNSAFE_SHELL_CHARS].map((mark) => [`*${mark}*`, 'ask'] as const),
  ]);
}
