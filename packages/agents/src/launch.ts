import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '@farero/base';
import {
  baseEnvironment,
  programFolders,
  startProcess,
  type Confinement,
  type RunningProcess,
} from '@farero/sandbox';
import { AgentError } from './agent-error.ts';
import type { LaunchOptions } from './conversation.ts';
import { toolBridge } from './session/tool-server.ts';

/** Starts a provider's program, with no more of the engine's environment than it was promised. */
export async function launch(options: LaunchOptions): Promise<RunningProcess> {
  const { provider, cwd, stateDir } = options;
  const [command = '', ...args] = provider.command;
  const temporary = path.join(stateDir, 'tmp');
  await mkdir(temporary, { recursive: true, mode: 0o700 });
  try {
    const env = { ...environmentOf(options), TMPDIR: temporary };
    return await startProcess({ command, args, cwd, env, confinement: confinementOf(options) });
  } catch (error) {
    const message = `The agent of provider ${provider.name} did not start: ${messageOf(error)}`;
    throw new AgentError({ kind: 'crashed', message });
  }
}

function environmentOf({ provider, env }: LaunchOptions): Record<string, string> {
  const passed = (provider.passEnv ?? []).flatMap((name): [string, string][] => {
    const value = process.env[name];
    return value === undefined ? [] : [[name, value]];
  });
  return { ...baseEnvironment(process.env), ...provider.env, ...Object.fromEntries(passed), ...env };
}

function confinementOf(options: LaunchOptions): Confinement | undefined {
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
    writable: [...confinement.writable, stateDir],
    readable: [...confinement.readable, ...programs],
  };
}
