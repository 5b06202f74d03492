import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from '@farero/manifest';
import {
  baseEnvironment,
  programFolders,
  workspaceConfinement,
  type ProcessOptions,
  type Workspace,
} from '@farero/sandbox';
import type { CallFolder, Home } from '@farero/store';
import type { PinnedPackage } from '../pinned-package.ts';

/** The bundle is flat, so this is its entry of that name. */
const TYPE_HOOKS = new URL('./strip-types.js', import.meta.url);

/** Where the caller works, and how it is confined. */
export interface Site {
  workspace: Workspace;
  sandboxed: boolean;
  /** What a command that may write can change outside the workspace. */
  writable: string[];
}

export interface Launch {
  pinned: PinnedPackage;
  command: Command;
  args: string[];
  site: Site;
  folder: CallFolder;
}

export function processOptionsOf(
  home: Home,
  { pinned, command, args, site, folder }: Launch,
): ProcessOptions {
  const { privateDir, scratch, cache } = folder;
  const isTyped = /\.m?ts$/.test(command.entry);
  const inWorkspace = command.workspace === 'required';
  const mayWrite = !command.readOnly;
  const { writable, readable } = workspaceConfinement(site.workspace, { writable: mayWrite && inWorkspace });
  const hooks = fileURLToPath(TYPE_HOOKS);
  const confinement = {
    writable: [...writable, privateDir, scratch, cache, ...(mayWrite ? site.writable : [])],
    readable: [...readable, pinned.folder, ...programFolders([process.execPath, hooks]), path.dirname(hooks)],
    hidden: [home.folder],
  };
  return {
    command: process.execPath,
    args: [
      ...(isTyped ? ['--import', registration()] : []),
      path.join(pinned.folder, command.entry),
      ...args,
    ],
    cwd: inWorkspace ? site.workspace.path : scratch,
    env: {
      ...baseEnvironment(process.env),
      TMPDIR: privateDir,
      FARERO_PLUGIN_PRIVATE_DIR: privateDir,
      FARERO_PLUGIN_CACHE_DIR: cache,
    },
    confinement: site.sandboxed ? confinement : undefined,
  };
}

function registration(): string {
  const code = `import { register } from 'node:module'; register(${JSON.stringify(TYPE_HOOKS.href)});`;
  return `data:text/javascript,${encodeURIComponent(code)}`;
}
