import { groupBy, own } from '@farero/base';
import type { Credential, Package } from '../package.ts';
import type { McpServer } from './mcp.schema.ts';
import { placeholdersOf, USER_VARIABLES, type Placeholder } from './placeholders.ts';

/** Every server has these in its environment, so none is a key. */
const GIVEN = new Set(['PLUGIN_ROOT', 'PLUGIN_DATA', 'TMPDIR', 'PWD', ...USER_VARIABLES]);
const SHELL = /^(ba|da|k|z)?sh$/;
const MAX_SERVER_KEY_BYTES = 16 * 1024;

export interface ServerKey {
  name: string;
  /** False if it has a default wherever it is asked for. */
  required: boolean;
}

/** The keys that a server's placeholders ask for. */
export function keysOfServer(server: McpServer): ServerKey[] {
  const keys = new Map<string, boolean>();
  for (const { name, fallback } of placeholdersIn(server)) {
    if (GIVEN.has(name)) continue;
    keys.set(name, keys.get(name) === true || fallback === undefined);
  }
  return [...keys].map(([name, required]) => ({ name, required }));
}

/** Every key that a person can set for a package: those that it declares, and those that its servers ask for. */
export function keysOfPackage({ credentials, mcpServers }: Package): Record<string, Credential> {
  const keys = new Map(Object.entries(credentials));
  const asked = Object.entries(mcpServers).flatMap(([server, declared]) =>
    keysOfServer(declared).map((key) => ({ ...key, server })),
  );
  for (const [name, uses] of groupBy(asked, (key) => key.name)) {
    const { description, maxBytes = MAX_SERVER_KEY_BYTES, required = false } = keys.get(name) ?? {};
    const servers = `For the MCP ${uses.length === 1 ? 'server' : 'servers'} ${uses.map(({ server }) => server).join(', ')}.`;
    keys.set(name, {
      description: [description, servers].filter(Boolean).join(' '),
      required: required || uses.some((use) => use.required),
      maxBytes,
    });
  }
  return Object.fromEntries(keys);
}

function placeholdersIn(server: McpServer): Placeholder[] {
  if (server.type !== 'stdio')
    return [server.url, ...Object.values(server.headers ?? {})].flatMap(placeholdersOf);
  const { command, args = [], env = {} } = server;
  // A shell script among the arguments may read a variable that `env` sets, or one of its own.
  const inArgs = args.flatMap((text) =>
    placeholdersOf(text).filter(
      ({ name }) => own(env, name) === undefined && !(SHELL.test(command) && setsBeforeUse(text, name)),
    ),
  );
  return [...Object.values(env).flatMap(placeholdersOf), ...inArgs];
}

/** Whether a command of the script sets `name`, and has ended before its first placeholder. `A=${A} run` does not count. */
function setsBeforeUse(script: string, name: string): boolean {
  const ended = script
    .slice(0, script.search(new RegExp(`\\$\\{${name}\\b`)))
    .split(/[;&|\n]/)
    .slice(0, -1);
  const setter = new RegExp(`(^|\\s)(${name}=|(for|read(\\s+-\\w+)*)\\s+${name}\\b)`);
  return ended.some((command) => setter.test(command));
}
