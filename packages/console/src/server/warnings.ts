import { AsyncLocalStorage } from 'node:async_hooks';

/** All requests share one engine, and each must get only its own warnings. */
const ofRequest = new AsyncLocalStorage<string[]>();

export function onWarning(text: string): void {
  ofRequest.getStore()?.push(text);
}

/** Gives the result of `work`, with the warnings that reached `onWarning` meanwhile. */
export async function withWarnings<Result extends object>(
  work: () => Promise<Result>,
): Promise<Result & { warnings: string[] }> {
  const warnings: string[] = [];
  return { ...(await ofRequest.run(warnings, work)), warnings };
}
