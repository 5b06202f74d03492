import { openFarero, type Farero } from '@farero/runner';
import type { Outcome } from '../outcome.ts';

/** A process carries out one command, and so at most one operation. */
let ofOperation: Farero | undefined;

/** Has the command use its operation's API, which the operation closes. */
export function workThrough(farero: Farero): void {
  ofOperation = farero;
}

export async function withFarero(use: (farero: Farero) => Promise<Outcome>): Promise<Outcome> {
  if (ofOperation !== undefined) return use(ofOperation);
  const farero = openFarero({ cwd: process.cwd() });
  try {
    return await use(farero);
  } finally {
    farero.close();
  }
}
