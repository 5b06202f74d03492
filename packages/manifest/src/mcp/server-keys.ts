import { own } from '@farero/base';
import type { Credential, Package } from '../package.ts';
import type { McpServer } from './mcp.schema.ts';
import { placeholdersOf, type Placeholder } from './placeholders.ts';

const FOLDERS = ['PLUGIN_ROOT', 'PLUGIN_DATA'];
const MAX_SERVER_KEY_BYTES = 16 * 1024;

export interface ServerKey {
  name: string;
  /** False if a default stands in wherever it is asked for. */
  required: boolean;
}

/** The keys that a server's placeholders ask for. */
export function keysOfServer(server: McpServer): ServerKey[] {
  const keys = new Map<string, boolean>();
  for (const { name, fallback } of placeholdersIn(server)) {
    if (FOLDERS.includes(name)) continue;
    keys.set(name, keys.get(name) === true || fallback === undefined || !server.usesDefaults);
  }
  return [...keys].map(([name, required]) => ({ name, required }));
}

/** Every key that a person can set for a package: those that it declares, and those that its servers ask for. */
export function keysOfPackage({ credentials, mcpServers }: Package): Record<string, Credential> {
  const keys = new Map(Object.entries(credentials));
  for (const [server, declared] of Object.entries(mcpServers)) {
    for (const { name, required } of keysOfServer(declared)) {
      const {
        description,
        maxBytes = MAX_SERVER_KEY_BYTES,
        required: isNeeded = false,
      } = keys.get(name) ?? {};
      const about = [description, `For the MCP server ${server}.`].filter(Boolean).join(' ');
      keys.set(name, { description: about, required: required || isNeeded, maxBytes });
    }
  }
  return Object.fromEntries(keys);
}

function placeholdersIn(server: McpServer): Placeholder[] {
  if (server.type !== 'stdio')
    return [server.url, ...Object.values(server.headers ?? {})].flatMap(placeholdersOf);
  const { args = [], env = {} } = server;
  // A shell script among the arguments may read a variable that `env` sets.
  const inArgs = args.flatMap(placeholdersOf).filter(({ name }) => own(env, name) === undefined);
  return [...Object.values(env).flatMap(placeholdersOf), ...inArgs];
}
