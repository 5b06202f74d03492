import { statSync } from 'node:fs';
import { FareroError } from '@farero/base';
import { programOf } from './program.ts';

/**
 * An error if a built-in agent's program has gone or changed since this process began. A failure of that agent then
 * says nothing about its task, which the release that is now installed can take up.
 */
export function replacedProgramError(name: 'simulate' | 'offline', run: string): FareroError | undefined {
  const program = programOf(name);
  const stats = statSync(program, { throwIfNoEntry: false });
  if (stats !== undefined && stats.ctimeMs < performance.timeOrigin) return undefined;
  return new FareroError(
    'unavailable',
    'farero-replaced',
    `farero was upgraded or removed during the run: ${program} is gone or has changed.`,
    {
      hint: `Nothing is lost. Go on with: farero runs resume ${run}`,
    },
  );
}
