import { rmSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, hostOfUrl, messageOf } from '@farero/base';
import {
  openScratch,
  programFolders,
  startConfined,
  type RunningProcess,
  type SandboxPolicy,
  type Scratch,
} from '@farero/sandbox';
import { AgentError } from './agent-error.ts';
import type { LaunchOptions } from './conversation.ts';
import { environmentOf, knownAgentOf } from './environment.ts';
import type { Launch, Setup } from './profiles/profile.ts';
import { keepRenewed, renewIfDue } from './renewal.ts';
import { toolBridge } from './session/tool-server.ts';

/** The variables by which agents are pointed at a gateway or a local model server. */
const ENDPOINT_VARIABLE = /(BASE_URL|API_BASE|ENDPOINT|OLLAMA_HOST)$/;

export interface Launched {
  agent: RunningProcess;
  setup: Setup;
}

/** Starts a provider's program, with no more of the engine's environment than it was promised. */
export async function launch(options: LaunchOptions, task?: Launch['task']): Promise<Launched> {
  await mkdir(options.stateDir, { recursive: true, mode: 0o700 });
  const scratch = await openScratch(options.scratchDir);
  try {
    return await start(options, scratch, task);
  } catch (error) {
    await scratch.close();
    if (error instanceof AgentError) throw error;
    const reason = error instanceof FareroError ? `${error.message} ${error.hint}` : messageOf(error);
    const message = `The agent of provider ${options.provider.name} did not start: ${reason}`;
    throw new AgentError({ kind: 'crashed', message });
  }
}

async function start(options: LaunchOptions, scratch: Scratch, task: Launch['task']): Promise<Launched> {
  const { provider, cwd, stateDir, sandbox } = options;
  const [command = '', ...args] = provider.command;
  const env = { ...environmentOf(provider), ...options.env };
  const profile = await knownAgentOf(provider)?.load();
  const setup =
    (await profile?.({
      cwd,
      filesAt: options.filesAt ?? cwd,
      stateDir,
      scratchDir: scratch.folder,
      env,
      sandboxed: sandbox !== undefined,
      task,
    })) ?? {};
  if (setup.renewal) await renewIfDue(provider.command, setup.renewal);
  const policy = sandbox && policyOf(sandbox, options, setup, task);
  const agent = await startConfined(policy, scratch, {
    command,
    args: [...args, ...(setup.args ?? [])],
    cwd,
    env: { ...env, ...setup.env },
  });
  if (agent.confinement) options.onConfined?.(agent.confinement);
  if (setup.renewal) keepRenewed(provider.command, setup.renewal, agent.exited);
  // At once, so that it cannot remove what a next process has written.
  void agent.exited
    .then(() => setup.secretFiles?.forEach((file) => rmSync(file, { force: true })))
    .catch(() => undefined);
  return { agent, setup };
}

/** Adds to a role's sandbox what its agent needs in any role. */
function policyOf(
  policy: SandboxPolicy,
  { provider, stateDir }: LaunchOptions,
  { readable = [], writable = [], hosts = [], usualHosts }: Setup,
  task: Launch['task'],
): SandboxPolicy {
  const endpoints = Object.entries(environmentOf(provider)).flatMap(([name, value]) =>
    ENDPOINT_VARIABLE.test(name) ? value : [],
  );
  const addresses = [...endpoints, ...(task ? [task.tools.url] : [])].flatMap((url) => hostOfUrl(url) ?? []);
  return {
    ...policy,
    programs: [...programFolders(provider.command), path.dirname(toolBridge)],
    readable: [...policy.readable, ...readable],
    writable: [...policy.writable, ...(provider.writable ?? []), stateDir, ...writable],
    network: {
      ...policy.network,
      hosts: [...policy.network.hosts, ...(provider.hosts ?? []), ...addresses, ...hosts],
      usualHosts,
    },
  };
}
