import { Context, fareroOf, type ContextOptions, type Farero, type Operation } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { stderr } from '../output/channel.ts';
import { warning } from '../views/diagnostics.ts';

/** A process carries out one command, and so at most one operation. */
let current: Operation | undefined;

export function engineOptions(): ContextOptions {
  // A command may look its run up more than once.
  const said = new Set<string>();
  return {
    cwd: process.cwd(),
    onWarning: (text) => {
      if (!said.has(text)) void stderr.print([warning(text)]);
      said.add(text);
    },
    withTemporal: true,
  };
}

/** Has the command use its operation's API, which the operation closes. */
export function workThrough(operation: Operation): void {
  current = operation;
}

export async function withFarero(
  use: (farero: Farero, context: Context) => Promise<Outcome>,
): Promise<Outcome> {
  if (current !== undefined) return use(current.farero, current.context);
  const context = new Context(engineOptions());
  try {
    return await use(fareroOf(context), context);
  } finally {
    context.close();
  }
}
