import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FareroError } from '@farero/base';
import { confineGit } from '../git/confine-git.ts';
import { INERT, withoutFilters, type Git } from '../git/git.ts';
import { realPathOf, statsOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface WorkOptions {
  /** Whether git reads the clone from inside the sandbox. */
  sandboxed: boolean;
  /** A folder for temporary files, where agents cannot write. Calls may share one. */
  scratch: string;
  /** Where git is found and whose git settings apply. Default: this process's. */
  env?: Environment;
}

export interface OpenClone {
  /** Runs at the clone's root, with an index of its own. */
  git: Git;
  gitDir: string;
  /** Removed when the call ends. */
  temporary: string;
  index: string;
}

/** Settings that would hide a change, refuse a file or leave more files than are asked for. */
const PLAIN: [string, string][] = Object.entries({
  'core.ignoreStat': 'false',
  'core.logAllRefUpdates': 'false',
  'core.safecrlf': 'false',
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.untrackedCache': 'false',
  'i18n.commitEncoding': 'UTF-8',
  'pack.packSizeLimit': '0',
});

/** Unless `writable`, new objects go to the temporary folder, so no link planted in `.git` is written through. */
export async function withClone<T>(
  clone: Workspace,
  { sandboxed, scratch, env = process.env, writable }: WorkOptions & { writable: boolean },
  use: (clone: OpenClone) => Promise<T>,
): Promise<T> {
  const root = rootOf(clone);
  const gitDir = join(root, '.git');
  if (realPathOf(gitDir) !== gitDir || !statsOf(gitDir)?.isDirectory()) throw damagedClone(gitDir);
  // Git takes refs from where this points, whatever its variables say.
  if (statsOf(join(gitDir, 'commondir'))) throw damagedClone(join(gitDir, 'commondir'));
  await mkdir(scratch, { recursive: true });
  const temporary = await realpath(await mkdtemp(join(scratch, 'work-')));
  try {
    const [index, objects] = [join(temporary, 'index'), join(temporary, 'objects')];
    await mkdir(join(objects, 'info'), { recursive: true });
    await writeFile(join(objects, 'info/alternates'), `${join(gitDir, 'objects')}\n`);
    const paths = {
      writable: writable ? [temporary, gitDir] : [temporary],
      readable: [root, ...clone.gitDirs],
    };
    const git = await withoutFilters({
      cwd: root,
      env,
      confinement: sandboxed ? await confineGit(paths, env) : undefined,
      settings: [...INERT, ...PLAIN],
      // Named outright, so that a planted `core.worktree` or graft cannot lead git elsewhere.
      variables: {
        GIT_DIR: gitDir,
        GIT_COMMON_DIR: gitDir,
        GIT_WORK_TREE: root,
        GIT_INDEX_FILE: index,
        GIT_GRAFT_FILE: join(temporary, 'no-grafts'),
        GIT_NO_REPLACE_OBJECTS: '1',
        ...(!writable && { GIT_OBJECT_DIRECTORY: objects }),
      },
    });
    return await use({ git, gitDir, temporary, index });
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
}

export function rootOf({ path, root }: Workspace): string {
  if (root !== undefined) return root;
  throw new FareroError(
    'usage',
    'no-repository',
    `Cannot keep work on a branch: ${path} is not in a git repository.`,
    {
      hint: 'Run the command in a repository, or make one with: git init',
    },
  );
}

export function damagedClone(path: string): FareroError {
  return new FareroError(
    'failed',
    'clone-damaged',
    `Cannot use the private clone: ${path} is missing or leads elsewhere.`,
    {
      hint: 'Copy the files you need out of the clone. Do not run git in it.',
    },
  );
}
