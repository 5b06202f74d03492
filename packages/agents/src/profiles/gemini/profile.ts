import type { Launch, Setup } from '../profile.ts';
import { repositoryRules } from '../repository-rules.ts';
import { makeStateFolder, writeStateFile } from '../state-files.ts';
import { failureOf, usageOf } from './answers.ts';
import { installTools, TOOL_SETTINGS, TOOLS_NOTE } from './engine-tools.ts';
import { authTypeOf, checkGoogleLogin, readUserSettings, shareLogin } from './login.ts';
import { modelConfigs, offers } from './models.ts';
import { policy } from './policy.ts';

const SWITCHES = {
  // This turns off the repository's settings, hooks, MCP servers, skills and agents, and its GEMINI.md too.
  GEMINI_CLI_TRUST_WORKSPACE: 'false',
  // Else it starts a second Node, only to raise the heap limit.
  GEMINI_CLI_NO_RELAUNCH: 'true',
  NO_BROWSER: 'true',
};

export async function profile(launch: Launch): Promise<Setup> {
  const { cwd, stateDir, env, task } = launch;
  await checkGoogleLogin(env);
  const write = (name: string, text: string): Promise<string> =>
    writeStateFile(stateDir, `gemini/.gemini/${name}`, text);
  const home = await makeStateFolder(stateDir, 'gemini');
  const settings = await write('settings.json', JSON.stringify(await settingsFor(launch)));
  const rules = await write('policy.toml', policy(task?.readOnly ?? true, task?.relayed));
  if (task) {
    // The "user's" GEMINI.md is the one text that Gemini adds to its own system prompt.
    const repository = await repositoryRules(cwd, ['GEMINI.md', 'AGENTS.md', 'CLAUDE.md']);
    await write('GEMINI.md', fence([task.instructions, TOOLS_NOTE, repository].join('\n\n').trim()));
  }
  return {
    env: { ...SWITCHES, GEMINI_CLI_HOME: home, ...(task && (await installTools(stateDir, task.tools))) },
    args: [`--policy=${rules}`, '--extensions=none', ...(task ? [`--model=${task.model.model}`] : [])],
    readable: [settings, rules, ...(await shareLogin(env, home))],
    gives: { instructions: true, tools: true, effort: true },
    failureOf,
    usageOf,
    offers,
  };
}

async function settingsFor({ env, task }: Launch): Promise<object> {
  const user = await readUserSettings(env);
  return {
    ...user,
    security: { auth: { ...user.security?.auth, selectedType: authTypeOf(user, env) } },
    // A second attempt would first wait for up to 30 s. The engine retries, and can fall back meanwhile.
    general: { maxAttempts: 1, enableAutoUpdate: false, plan: { enabled: false } },
    advanced: { ignoreLocalEnv: true },
    hooksConfig: { enabled: false },
    skills: { enabled: false },
    // Both of these ask another model.
    model: { disableLoopDetection: true },
    tools: { disableLLMCorrection: true, ...(task && TOOL_SETTINGS) },
    experimental: { enableAgents: false, dynamicModelConfiguration: true },
    modelConfigs: task && modelConfigs(task.model),
  };
}

/** Outside of code, Gemini replaces `@name` with the file of that name. */
function fence(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const mark = '`'.repeat(longest + 1);
  return `Follow these instructions:\n\n${mark}\n${text}\n${mark}\n`;
}
