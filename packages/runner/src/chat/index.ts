import type { FareroOptions } from '../api/farero.ts';

export interface ChatOptions extends FareroOptions {
  /** Stops the server, as the end of stdin does. */
  signal: AbortSignal;
  onWarning: (text: string) => void;
}

/** Serves MCP on stdin and stdout to a person's own agent. Resolves once it has left and its commands are gone. */
export async function serveChat(options: ChatOptions): Promise<void> {
  // The SDK is slow to import, and no other command has need of it.
  await (await import('./server.ts')).serve(options);
}
