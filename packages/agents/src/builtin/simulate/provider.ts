import path from 'node:path';
import type { Provider } from '../../provider.ts';
import { programOf } from '../program.ts';

export interface SimulateOptions {
  /** The path of a script. The agent reads it at each turn, so a sandbox must leave it readable. */
  script?: string;
  /** The model that the agent stands in for. */
  model: string;
  /** Offered beside the usual efforts, since a client picks only from what is listed. */
  effort?: string;
  /** Whether the role has nobody to delegate to. Asking the engine would be two fifths of the agent's work. */
  alone?: boolean;
}

export function simulateProvider({ script, model, effort, alone }: SimulateOptions): Provider {
  return {
    name: 'simulate',
    command: [process.execPath, programOf('simulate')],
    env: {
      FARERO_SIMULATE_MODEL: model,
      ...(effort !== undefined && { FARERO_SIMULATE_EFFORT: effort }),
      ...(alone === true && { FARERO_SIMULATE_ALONE: '1' }),
      ...(script !== undefined && { FARERO_SIMULATE_SCRIPT: path.resolve(script) }),
    },
  };
}
