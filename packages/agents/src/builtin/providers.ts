// The engine's side of the built-in agents, which run as programs of their own.
import { statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { FareroError } from '@farero/base';
import type { OfferedModel } from '@farero/roles';
import type { Provider } from '../provider.ts';

/** The build puts each agent's program beside the engine's. */
const PROGRAMS = {
  simulate: fileURLToPath(new URL('./simulate-agent.js', import.meta.url)),
  offline: fileURLToPath(new URL('./offline-agent.js', import.meta.url)),
};

type BuiltinName = keyof typeof PROGRAMS;

/** Each "model" is one job in the review. */
export const OFFLINE_MODELS: readonly OfferedModel[] = ['lead', 'reviewer', 'skeptic'].map((id) => ({
  id,
  maker: 'farero',
}));

export function offlineProvider(): Provider {
  return { name: 'offline', command: [process.execPath, PROGRAMS.offline] };
}

export interface SimulateOptions {
  /** The path of a script. The agent reads it at each turn, so a sandbox must leave it readable. */
  script?: string;
  /** The model that the agent stands in for. */
  model: string;
  /** Added to the usual efforts, since a client can pick only a listed one. */
  effort?: string;
  /** Whether the role has nobody to delegate to. The agent then skips connecting to the engine's tools. */
  alone?: boolean;
}

export function simulateProvider({ script, model, effort, alone }: SimulateOptions): Provider {
  return {
    name: 'simulate',
    command: [process.execPath, PROGRAMS.simulate],
    isScripted: true,
    env: {
      FARERO_SIMULATE_MODEL: model,
      ...(effort !== undefined && { FARERO_SIMULATE_EFFORT: effort }),
      ...(alone === true && { FARERO_SIMULATE_ALONE: '1' }),
      ...(script !== undefined && { FARERO_SIMULATE_SCRIPT: path.resolve(script) }),
    },
  };
}

/**
 * An error if a built-in agent's program has gone or changed since this process began. That agent's failure is then
 * not its task's fault, and the newly installed release can resume the run.
 */
export function replacedProgramError(name: BuiltinName, run: string): FareroError | undefined {
  const program = PROGRAMS[name];
  const stats = statSync(program, { throwIfNoEntry: false });
  if (stats !== undefined && stats.ctimeMs < performance.timeOrigin) return undefined;
  const message = `farero was upgraded or removed during the run: ${program} is gone or has changed.`;
  const hint = `Nothing is lost. Go on with: farero runs resume ${run}`;
  return new FareroError('unavailable', 'farero-replaced', message, { hint });
}
