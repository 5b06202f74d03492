import { Engine, fareroOf, type EngineOptions, type Farero } from '@farero/runner';
import type { Outcome } from '../outcome.ts';

/** A process carries out one command, and so at most one operation. */
let ofOperation: Farero | undefined;

export function engineOptions(): EngineOptions {
  return {
    cwd: process.cwd(),
    temporal: async (engine) => new (await import('@farero/temporal')).TemporalRuns(engine),
  };
}

/** Has the command use its operation's API, which the operation closes. */
export function workThrough(farero: Farero): void {
  ofOperation = farero;
}

export async function withFarero(use: (farero: Farero) => Promise<Outcome>): Promise<Outcome> {
  if (ofOperation !== undefined) return use(ofOperation);
  const farero = fareroOf(new Engine(engineOptions()));
  try {
    return await use(farero);
  } finally {
    farero.close();
  }
}
