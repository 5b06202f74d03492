import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { OfferedModel } from '@farero/roles';
import type { Launch, Setup } from '../profile.ts';
import { OUTPUT_OPTION, READING_GIT, SHELL_MARKS } from '../reading-git.ts';
import { repositoryRules } from '../repository-rules.ts';
import { writeStateFile } from '../state-files.ts';
import { CONFIG_FOLDER, privateFolders } from './folders.ts';
import { moduleGuard } from './module-guard.ts';
import { PLUGIN, readReports } from './reports.ts';
import { readUserConfig } from './user-config.ts';

const SWITCHES = {
  // This also turns off the repository's AGENTS.md.
  OPENCODE_DISABLE_PROJECT_CONFIG: '1',
  OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  // A file index for its own user interface.
  OPENCODE_DISABLE_FFF: '1',
  // It would turn off our plugin, the only one in the private folder.
  OPENCODE_PURE: '0',
};

/** The engine keeps the time limits. opencode's own for a tool call is one minute. */
const TOOL_TIMEOUT_MS = 24 * 60 * 60 * 1000;

export async function profile(launch: Launch): Promise<Setup> {
  const { cwd, stateDir, task } = launch;
  const write = (name: string, text: string): Promise<string> =>
    writeStateFile(stateDir, `${CONFIG_FOLDER}/${name}`, text);
  const user = await readUserConfig(launch.env);
  const folders = await privateFolders(launch);
  const config = { ...user.providers, ...configFor(task) };
  const configFile = await write('opencode.json', JSON.stringify(config));
  if (task) {
    // The "user's" AGENTS.md is added to the system prompt as it is, with no `{file:}` filled in.
    const repository = await repositoryRules(cwd, ['AGENTS.md', 'CLAUDE.md']);
    await write('AGENTS.md', `${task.instructions}\n\n${repository}`);
  }
  const packages = Object.values(user.providers.provider ?? {}).flatMap(({ npm }) => npm ?? []);
  await write('plugin/farero.js', moduleGuard(path.join(stateDir, 'cache'), packages) + PLUGIN);
  return {
    ...readReports(),
    // opencode also serves its sessions on loopback, by default to anyone.
    env: { ...folders.env, ...SWITCHES, OPENCODE_SERVER_PASSWORD: randomUUID() },
    writable: folders.writable,
    readable: [...folders.readable, ...user.references],
    secretFiles: [configFile],
    gives: { instructions: true },
    offers: withoutDefaultEffort,
  };
}

function configFor(task: Launch['task']): object {
  const off = { disable: true };
  return {
    $schema: 'https://opencode.ai/config.json',
    share: 'disabled',
    snapshot: false,
    // Both run programs that the repository brings.
    lsp: false,
    formatter: false,
    agent: { title: off, plan: off, general: off, explore: off },
    permission: {
      task: 'deny',
      skill: 'deny',
      question: 'deny',
      webfetch: 'ask',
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
    ...READING_GIT.map((name) => [`git ${name} *`, 'allow'] as const),
    ...[OUTPUT_OPTION, ...SHELL_MARKS].map((mark) => [`*${mark}*`, 'ask'] as const),
  ]);
}

function withoutDefaultEffort(models: OfferedModel[]): OfferedModel[] {
  return models.map((model) => ({
    ...model,
    efforts: model.efforts?.filter((effort) => effort !== 'default'),
  }));
}
