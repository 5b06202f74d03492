import { rmSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '@farero/base';
import { programFolders, startProcess, type Confinement, type RunningProcess } from '@farero/sandbox';
import { AgentError } from './agent-error.ts';
import type { LaunchOptions } from './conversation.ts';
import { environmentOf, knownAgentOf } from './environment.ts';
import type { Launch, Setup } from './profiles/profile.ts';
import { keepRenewed, renewIfDue } from './renewal.ts';
import { toolBridge } from './session/tool-server.ts';

export interface Launched {
  agent: RunningProcess;
  setup: Setup;
}

/** Starts a provider's program, with no more of the engine's environment than it was promised. */
export async function launch(options: LaunchOptions, task?: Launch['task']): Promise<Launched> {
  const { provider, cwd, stateDir, confinement } = options;
  const [command = '', ...args] = provider.command;
  const temporary = path.join(stateDir, 'tmp');
  await mkdir(temporary, { recursive: true, mode: 0o700 });
  try {
    const env = { ...environmentOf(provider), ...options.env, TMPDIR: temporary };
    const profile = await knownAgentOf(provider)?.load();
    const setup = (await profile?.({ cwd, stateDir, env, sandboxed: confinement !== undefined, task })) ?? {};
    if (setup.renewal) await renewIfDue(provider.command, setup.renewal);
    const agent = await startProcess({
      command,
      args: [...args, ...(setup.args ?? [])],
      cwd,
      env: { ...env, ...setup.env },
      confinement: confinementOf(options, setup),
    });
    if (setup.renewal) keepRenewed(provider.command, setup.renewal, agent.exited);
    // At once, so that it cannot remove what a next process has written.
    void agent.exited
      .then(() => setup.secretFiles?.forEach((file) => rmSync(file, { force: true })))
      .catch(() => undefined);
    return { agent, setup };
  } catch (error) {
    if (error instanceof AgentError) throw error;
    const message = `The agent of provider ${provider.name} did not start: ${messageOf(error)}`;
    throw new AgentError({ kind: 'crashed', message });
  }
}

function confinementOf(
  options: LaunchOptions,
  { writable = [], readable = [] }: Setup,
): Confinement | undefined {
  const { confinement, provider, stateDir } = options;
  if (confinement === undefined) return undefined;
  // A hidden folder or the private /tmp may cover the agent, or the Node and bundle that run the bridge.
  const programs = [
    ...programFolders(provider.command),
    ...programFolders([process.execPath, toolBridge]),
    path.dirname(toolBridge),
  ];
  return {
    ...confinement,
    writable: [...confinement.writable, stateDir, ...writable],
    readable: [...confinement.readable, ...programs, ...readable],
  };
}
