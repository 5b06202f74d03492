import { Engine, fareroOf, type EngineOptions, type Farero, type Operation } from '@farero/runner';
import type { Outcome } from '../outcome.ts';
import { stderr } from '../output/channel.ts';
import { warning } from '../views/diagnostics.ts';

/** A process carries out one command, and so at most one operation. */
let current: Operation | undefined;

export function engineOptions(): EngineOptions {
  // A command may look its run up more than once.
  const said = new Set<string>();
  return {
    cwd: process.cwd(),
    onWarning: (text) => {
      if (!said.has(text)) void stderr.print([warning(text)]);
      said.add(text);
    },
    temporal: async (engine) => new (await import('@farero/temporal')).TemporalRuns(engine),
  };
}

/** Has the command use its operation's API, which the operation closes. */
export function workThrough(operation: Operation): void {
  current = operation;
}

export async function withFarero(
  use: (farero: Farero, engine: Engine) => Promise<Outcome>,
): Promise<Outcome> {
  if (current !== undefined) return use(current.farero, current.engine);
  const engine = new Engine(engineOptions());
  try {
    return await use(fareroOf(engine), engine);
  } finally {
    engine.close();
  }
}
