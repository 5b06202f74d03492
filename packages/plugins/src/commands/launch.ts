import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { ANY_HOST } from '@farero/base';
import type { Command } from '@farero/manifest';
import {
  baseEnvironment,
  openScratch,
  startConfined,
  type RunningProcess,
  type SandboxPolicy,
  type Workspace,
} from '@farero/sandbox';
import type { CallFolder, Home } from '@farero/store';
import type { PinnedPackage } from '../revisions/pinned-package.ts';

/** The built `strip-types.ts`. All bundled files are in one folder. */
const TYPE_HOOKS = new URL('./strip-types.js', import.meta.url);

/** Where the caller works, and how it is confined. */
export interface CommandEnvironment {
  workspace: Workspace;
  /** Absent without a sandbox. */
  policy?: SandboxPolicy;
}

export interface Launch {
  pinned: PinnedPackage;
  command: Command;
  args: string[];
  environment: CommandEnvironment;
  folder: CallFolder;
}

export async function startCommand(home: Home, launch: Launch): Promise<RunningProcess> {
  const { pinned, command, args, environment, folder } = launch;
  const isTyped = /\.m?ts$/.test(command.entry);
  const entry = path.join(pinned.folder, command.entry);
  const policy = environment.policy && commandPolicy(environment.policy, launch);
  const scratch = await openScratch(path.join(home.scratch, `process-${randomUUID()}`));
  return startConfined(policy, scratch, {
    command: process.execPath,
    args: [...(isTyped ? ['--import', typeHooksImport()] : []), entry, ...args],
    cwd: command.workspace === 'required' ? environment.workspace.path : folder.scratch,
    env: {
      ...baseEnvironment(process.env),
      TMPDIR: folder.privateDir,
      FARERO_PLUGIN_PRIVATE_DIR: folder.privateDir,
      FARERO_PLUGIN_CACHE_DIR: folder.cache,
    },
  });
}

/** A command gets its caller's files at most, and the network, since the user approved the package. */
function commandPolicy(caller: SandboxPolicy, { pinned, command, folder }: Launch): SandboxPolicy {
  const { privateDir, scratch, cache } = folder;
  const mayEdit = !command.readOnly && command.workspace === 'required' && caller.view?.access === 'write';
  return {
    user: caller.user,
    view: caller.view && { ...caller.view, access: mayEdit ? 'write' : 'read' },
    readable: [...caller.readable, pinned.folder, path.dirname(fileURLToPath(TYPE_HOOKS))],
    writable: [privateDir, scratch, cache, ...(command.readOnly ? [] : caller.writable)],
    hidden: caller.hidden,
    // None of the caches that writers change: code that an agent planted there would run with the network.
    caches: {},
    network: { hosts: [ANY_HOST] },
  };
}

function typeHooksImport(): string {
  const code = `import { register } from 'node:module'; register(${JSON.stringify(TYPE_HOOKS.href)});`;
  return `data:text/javascript,${encodeURIComponent(code)}`;
}
