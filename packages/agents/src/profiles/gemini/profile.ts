import { symlink } from 'node:fs/promises';
import path from 'node:path';
import { joinAccess } from '../access.ts';
import type { Launch, Setup } from '../profile.ts';
import { makeScratchFolder } from '../scratch-files.ts';
import { makeStateFolder, writeStateFile } from '../state-files.ts';
import { failureOf } from './failures.ts';
import { configureEndpoint } from './endpoint.ts';
import { installTools, TOOL_SETTINGS, TOOLS_NOTE } from './install-tools.ts';
import { PRELOAD, preloadVariables, watchReplies } from './finish-reasons.ts';
import { authTypeOf, readUserSettings, type UserSettings } from './login.ts';
import { modelConfigs, fixModelList } from './models.ts';
import { buildPolicy } from './policy.ts';
import { GEMINI_METERING } from './usage.ts';

const SWITCHES = {
  // This turns off the repository's settings, hooks, MCP servers, skills and agents, and its GEMINI.md too.
  GEMINI_CLI_TRUST_WORKSPACE: 'false',
  // Without this, Gemini starts a second Node only to raise the heap limit.
  GEMINI_CLI_NO_RELAUNCH: 'true',
  NO_BROWSER: 'true',
};

export async function profile(launch: Launch): Promise<Setup> {
  const { stateDir, env, task } = launch;
  const user = await readUserSettings(env);
  // Gemini saves tokens in its home, so that goes in the scratch folder. Only its sessions are kept.
  const home = await makeScratchFolder(launch, 'gemini');
  const folder = await makeStateFolder(home, '.gemini');
  await symlink(await makeStateFolder(stateDir, 'gemini/.gemini/tmp'), path.join(folder, 'tmp'));
  const access = await configureEndpoint(authTypeOf(user, env), folder, launch);
  const write = (name: string, text: string): Promise<string> => writeStateFile(folder, name, text);
  const settings = await write('settings.json', JSON.stringify(settingsFor(user, launch)));
  const rules = await write('policy.toml', buildPolicy(task?.readOnly ?? true, task?.relayed));
  const preload = await write('preload.cjs', PRELOAD);
  if (task) {
    // The GEMINI.md in Gemini's home is the only text that it adds to its system prompt.
    await write('GEMINI.md', fence([TOOLS_NOTE, task.instructions].join('\n\n').trim()));
  }
  return {
    ...joinAccess(access, {
      env: {
        ...SWITCHES,
        ...preloadVariables(preload, env),
        GEMINI_CLI_HOME: home,
        ...(task && (await installTools(stateDir, task.tools))),
      },
      writable: [home],
      readable: [settings, rules, preload],
    }),
    args: [`--policy=${rules}`, '--extensions=none', ...(task ? [`--model=${task.model.model}`] : [])],
    provides: { instructions: true, tools: true, effort: true },
    failureOf,
    ...watchReplies(),
    metering: GEMINI_METERING,
    fixModelList,
  };
}

function settingsFor(user: UserSettings, { env, sandboxed, task }: Launch): object {
  return {
    ...user,
    // The sandbox would refuse the host that takes the statistics.
    ...(sandboxed && { privacy: { usageStatisticsEnabled: false } }),
    security: { auth: { ...user.security?.auth, selectedType: authTypeOf(user, env) } },
    // A second attempt would first wait for up to 30 s. The engine retries, and can fall back meanwhile.
    general: { maxAttempts: 1, enableAutoUpdate: false, plan: { enabled: false } },
    advanced: { ignoreLocalEnv: true },
    hooksConfig: { enabled: false },
    skills: { enabled: false },
    // Loop detection and correction both call another model.
    model: { disableLoopDetection: true },
    tools: { disableLLMCorrection: true, ...(task && TOOL_SETTINGS) },
    experimental: { enableAgents: false, dynamicModelConfiguration: true },
    modelConfigs: task && modelConfigs(task.model),
  };
}

/** Puts the text in a code fence, because elsewhere Gemini replaces `@name` with that file. */
function fence(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const mark = '`'.repeat(longest + 1);
  return `Follow these instructions:\n\n${mark}\n${text}\n${mark}\n`;
}
