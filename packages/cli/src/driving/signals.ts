import { exitCodeOfSignal } from '../outcome.ts';

export interface Signals {
  /** Aborts at the first signal, with its name as the reason. */
  signal: AbortSignal;
  caught: () => NodeJS.Signals | undefined;
  /** For Ctrl-C at a prompt, which arrives as a key. */
  raise(name: NodeJS.Signals): void;
}

/** For the rest of the process, the first signal asks for a clean stop and the second exits at once. */
export function catchSignals(): Signals {
  const controller = new AbortController();
  const { signal } = controller;
  const raise = (name: NodeJS.Signals): void => {
    if (signal.aborted) process.exit(exitCodeOfSignal(name));
    controller.abort(name);
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(name, () => raise(name));
  return { signal, raise, caught: () => signal.reason as NodeJS.Signals | undefined };
}
