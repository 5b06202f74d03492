import { createHash } from 'node:crypto';
import { BROWSER } from '../browser/browser.ts';

/** Models accept 64 characters, and an agent adds a prefix of up to 16, such as `discovered_tool_`. */
const MAX_NAME_LENGTH = 48;
const HASH_LENGTH = 8;

export interface ServerTool {
  /** `package/server`, or `browser`. */
  server: string;
  tool: string;
}

/**
 * Names a package's tool `SERVER__TOOL`, which cannot clash with the engine's or the browser's. Names that are equal or
 * too long all get a hash, so that no name depends on the order of the servers.
 */
export function nameTools<T extends ServerTool>(
  tools: readonly T[],
  servers: readonly string[],
): Map<string, T> {
  const candidates = tools.map((entry) => ({ entry, name: preferredName(entry, servers) }));
  const named = candidates.map(({ entry, name }): [string, T] => {
    const isFree = candidates.every((other) => other.entry === entry || other.name !== name);
    if (isFree && name.length <= MAX_NAME_LENGTH && !/__[\da-f]{8}$/.test(name)) return [name, entry];
    const digest = createHash('sha256')
      .update(JSON.stringify([entry.server, entry.tool]))
      .digest('hex');
    // The end is kept: it is the tool's own name.
    return [`${name.slice(HASH_LENGTH + 2 - MAX_NAME_LENGTH)}__${digest.slice(0, HASH_LENGTH)}`, entry];
  });
  return new Map(named);
}

function preferredName({ server, tool }: ServerTool, servers: readonly string[]): string {
  if (server === BROWSER) return tool;
  const short = (name: string): string => name.slice(name.indexOf('/') + 1);
  const isShared = servers.some((other) => other !== server && short(other) === short(server));
  return `${isShared ? server : short(server)}__${tool}`.replace(/[^\w-]/gu, '_');
}
