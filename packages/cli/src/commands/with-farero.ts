import { openFarero, type Farero } from '@farero/runner';
import type { Outcome } from '../outcome.ts';

export async function withFarero(use: (farero: Farero) => Promise<Outcome>): Promise<Outcome> {
  const farero = openFarero({ cwd: process.cwd() });
  try {
    return await use(farero);
  } finally {
    farero.close();
  }
}
