import { Engine } from '@farero/store';
import { installSdk, runWorker } from '@farero/temporal';
import { catchSignals } from '../driving/signals.ts';
import type { Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { tryNext } from '../views/next-steps.ts';

const note = (text: string): void => void stderr.print([line(text)]);

export async function setup(): Promise<Outcome> {
  const path = await installSdk(new Engine({}).home, { onProgress: note });
  const next = tryNext([
    ['worker', 'take runs from the server at TEMPORAL_ADDRESS'],
    ['workflows start PACKAGE/TEMPLATE --engine temporal', 'give it one'],
  ]);
  return { fields: { path }, stdout: [line(`Temporal's SDK is in ${path}`)], stderr: next };
}

export async function worker({ maxRuns }: { maxRuns: number }): Promise<Outcome> {
  const engine = new Engine({});
  try {
    await runWorker(engine, { maxRuns, note, signal: catchSignals().signal });
    return { fields: {} };
  } finally {
    engine.close();
  }
}
