import path from 'node:path';
import type { StdioServer } from './mcp.schema.ts';

/** Absolute paths: the package's files, and the folder where it may keep data. */
export interface PluginFolders {
  root: string;
  data: string;
}

/** What to launch for a stdio server. `env` goes on top of the caller's base environment. */
export function expandStdioServer(server: StdioServer, folders: PluginFolders): Required<StdioServer> {
  const { type, command, args = [], env = {}, cwd = './' } = server;
  const expand = (text: string): string => expandPlaceholders(text, folders);
  return {
    type,
    command: command.startsWith('./') ? path.join(folders.root, command) : command,
    args: args.map(expand),
    env: {
      ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value)])),
      PLUGIN_ROOT: folders.root,
      PLUGIN_DATA: folders.data,
    },
    cwd: path.resolve(folders.root, expand(cwd)),
  };
}

/** One pass, so that text brought in by a replacement is never expanded. */
export function expandPlaceholders(text: string, { root, data }: PluginFolders): string {
  return text.replace(/\$\{PLUGIN_(ROOT|DATA)\}/g, (_, name) => (name === 'ROOT' ? root : data));
}
