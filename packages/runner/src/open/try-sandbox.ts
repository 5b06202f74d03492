import { setImmediate } from 'node:timers/promises';
import { probeSandbox } from '@farero/sandbox';

/** Resolves once the probe's process is on its way, so that it runs while the rest of the engine loads. */
export async function beginTryingSandbox(): Promise<void> {
  void probeSandbox();
  await setImmediate();
}
