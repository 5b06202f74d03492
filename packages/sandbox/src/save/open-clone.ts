import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FareroError, makeTemporaryFolder } from '@farero/base';
import { confineGit } from '../git/confine-git.ts';
import { NO_HOOKS } from '../git/exec-git.ts';
import { gitFoldersOf } from '../git/git-folders.ts';
import { withoutFilters, type Git } from '../git/git.ts';
import { objectFormatOf } from '../git/objects.ts';
import { readAllSettings, type GitSetting } from '../git/settings.ts';
import { futurePathOf, isRealFolder, statsOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import type { PrivateClone, Workspace } from '../workspace/workspace.ts';

export interface WorkOptions {
  /** The person's repository, which gets the work and whose filters apply. */
  repository: Workspace;
  /** Whether git reads the clone from inside the sandbox. */
  sandboxed: boolean;
  /** A folder where agents cannot write, the same for all calls on a clone. Clones may share one. */
  scratch: string;
  /** Where git is found and whose git settings apply. Default: this process's. */
  env?: Environment;
}

interface OpenOptions extends WorkOptions {
  /** Whether git may change the clone's `.git`. Otherwise no link planted there is written through. */
  writes?: 'git';
  /** Used in place of the temporary folder, and not removed. */
  keepIn?: string;
}

export interface OpenClone {
  /** Runs at the clone's root, with an index of its own and no filter. */
  git: Git;
  gitDir: string;
  /** The clone's git directory, and then those that it borrows from. */
  gitDirs: string[];
  /** Removed when the call ends. */
  temporary: string;
  index: string;
  objects: string;
  /** Where Git LFS keeps the content of the files that were uncommitted at the start. */
  startLfs: string;
  /** The hash algorithm of the objects. */
  format: string;
  included: string[];
  /** The settings of `git`, without those that turn filters off. */
  plainSettings: [string, string][];
  repository: Git;
  /** The person's commit at the start of the run. */
  commit?: string;
  /** The git settings of the person's repository. */
  settings: GitSetting[];
}

/** Overrides the settings that would hide a change, refuse a file or write extra files. */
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

export async function withClone<T>(
  clone: PrivateClone,
  { repository, sandboxed, scratch, env = process.env, writes, keepIn }: OpenOptions,
  use: (clone: OpenClone) => Promise<T>,
): Promise<T> {
  const root = rootOf(clone);
  const gitDir = join(root, '.git');
  if (!isRealFolder(gitDir)) throw damagedClone(gitDir);
  // Git takes refs from where this points, whatever its variables say.
  if (statsOf(join(gitDir, 'commondir'))) throw damagedClone(join(gitDir, 'commondir'));
  await mkdir(keepIn ?? scratch, { recursive: true });
  const temporary = await realpath(keepIn ?? (await makeTemporaryFolder(join(scratch, 'work-'))));
  const startLfs = join(futurePathOf(scratch), 'lfs');
  try {
    const index = join(temporary, `index-${randomUUID()}`);
    const objects = join(writes === 'git' ? gitDir : temporary, 'objects');
    await mkdir(join(temporary, 'objects/info'), { recursive: true });
    // The clone of a named commit does not borrow from the repository, but the engine needs its earlier saves there.
    const borrowed = [...new Set([...clone.gitDirs, ...repository.gitDirs])];
    const stores = [gitDir, gitFoldersOf(rootOf(repository))?.common ?? gitDir];
    await writeFile(
      join(temporary, 'objects/info/alternates'),
      stores.map((dir) => `${join(dir, 'objects')}\n`),
    );
    if (writes === 'git') await mkdir(startLfs, { recursive: true });
    const paths = {
      writable: [temporary, ...(writes === 'git' ? [gitDir, startLfs] : [])],
      readable: [root, ...borrowed],
    };
    const plainSettings = [...NO_HOOKS, ...PLAIN];
    const inClone: Git = {
      cwd: root,
      env,
      confinement: sandboxed ? await confineGit(paths, env) : undefined,
      settings: plainSettings,
      // All are explicit, so that a planted `core.worktree` or graft cannot lead git elsewhere.
      variables: {
        GIT_DIR: gitDir,
        GIT_COMMON_DIR: gitDir,
        GIT_WORK_TREE: root,
        GIT_INDEX_FILE: index,
        GIT_GRAFT_FILE: join(temporary, 'no-grafts'),
        GIT_NO_REPLACE_OBJECTS: '1',
        GIT_OBJECT_DIRECTORY: objects,
      },
    };
    const host: Git = { cwd: rootOf(repository), env, variables: { GIT_NO_REPLACE_OBJECTS: '1' } };
    const [git, settings] = await Promise.all([withoutFilters(inClone), readAllSettings(host)]);
    return await use({
      ...{ git, gitDir, temporary, index, objects, startLfs, plainSettings, settings },
      gitDirs: [gitDir, ...borrowed],
      format: await objectFormatOf(host, repository.commit),
      included: clone.included ?? [],
      repository: host,
      commit: repository.commit,
    });
  } finally {
    if (keepIn === undefined) await rm(temporary, { recursive: true, force: true });
  }
}

export function rootOf({ path, root }: Workspace): string {
  if (root !== undefined) return root;
  const message = `Cannot keep work on a branch: ${path} is not in a git repository.`;
  throw new FareroError('usage', 'no-repository', message, {
    hint: 'Run the command in a repository, or make one with: git init',
  });
}

export function damagedClone(path: string): FareroError {
  const message = `Cannot use the private clone: ${path} is missing or leads elsewhere.`;
  return new FareroError('failed', 'clone-damaged', message, {
    hint: 'Copy the files you need out of the clone. Do not run git in it.',
  });
}
