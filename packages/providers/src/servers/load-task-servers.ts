import type { TaskServers } from './task-servers.ts';

/** The MCP client library is slow to load, and most roles have no server. */
export async function loadTaskServers(): Promise<typeof TaskServers> {
  return (await import('./task-servers.ts')).TaskServers;
}
