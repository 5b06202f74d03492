import path from 'node:path';
import type { RemoteServer, StdioServer } from './mcp.schema.ts';
import { fillPlaceholders } from './placeholders.ts';

/** Absolute paths: the package's files, and the folder where it may keep data. */
export interface PluginFolders {
  root: string;
  data: string;
}

export type ExpandedStdioServer = Required<Omit<StdioServer, 'usesDefaults'>>;

/** What to launch for a stdio server. `env` goes on top of the caller's base environment. */
export function expandStdioServer(
  server: StdioServer,
  folders: PluginFolders,
  keys: Record<string, string> = {},
): ExpandedStdioServer {
  const { type, command, args = [], env = {}, cwd = './' } = server;
  const expand = (text: string): string =>
    fillPlaceholders(text, { ...keys, ...variablesOf(folders) }, server);
  return {
    type,
    command: command.startsWith('./') ? path.join(folders.root, command) : command,
    args: args.map(expand),
    env: { ...mapValues(env, expand), ...variablesOf(folders) },
    cwd: path.resolve(folders.root, expandFolders(cwd, folders)),
  };
}

/** Where to reach a remote server. Check the result with `findRemoteFault`, since a key can be any text. */
export function expandRemoteServer(server: RemoteServer, keys: Record<string, string>): RemoteServer {
  const { type, url, headers = {} } = server;
  const expand = (text: string, values = keys): string => fillPlaceholders(text, values, server);
  // In the query, a key's `&` or `+` must stay a part of it. A `?` in a default does not begin the query.
  const queryAt = url.replace(/\$\{[^{}]*\}/g, (found) => ' '.repeat(found.length)).search(/\?|$/);
  const query = expand(url.slice(queryAt), mapValues(keys, encodeURIComponent));
  return {
    type,
    url: expand(url.slice(0, queryAt)) + query,
    headers: mapValues(headers, (text) => expand(text)),
  };
}

export function expandFolders(text: string, folders: PluginFolders): string {
  return fillPlaceholders(text, variablesOf(folders));
}

function variablesOf({ root, data }: PluginFolders): Record<string, string> {
  return { PLUGIN_ROOT: root, PLUGIN_DATA: data };
}

function mapValues(record: Record<string, string>, map: (value: string) => string): Record<string, string> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));
}
