import type { ChatOptions } from './server.ts';

/** The MCP library is slow to load, and only this command needs its stdio server. */
export async function serveChat(options: ChatOptions): Promise<void> {
  await (await import('./server.ts')).serve(options);
}
