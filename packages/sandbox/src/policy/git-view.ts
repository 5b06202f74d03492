// A git directory holds more than history: CI checkouts keep a token in its settings, and people keep logins in its
// remotes and reflogs. Covering single files would not last, since git replaces them by renaming. So a process sees a
// copy of the parts that it needs, around the real objects.
import { mkdirSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isWithin } from '@farero/base';
import { copyFiles } from '../clone/copy-files.ts';
import type { Confinement, Mount } from '../confinement/confinement.ts';
import { alternatesOf, isGitDir, OBJECT_STORES, realSubfolder, SETTINGS_FILES } from '../git/git-folders.ts';
import { holdsCredentials, safeSettingsText, settingText } from '../git/safe-settings.ts';
import { isOfRepository, personalFiles } from '../git/settings.ts';
import { isRealFolder, leadsToFile, namesIn, pathsIn, textOf } from '../paths.ts';
import { hasMounts } from '../platform.ts';
import { walkFiles } from '../walk-files.ts';
import type { WorkspaceView } from './policy.ts';
import type { UserEnvironment } from './user-environment.ts';

const COPIED =
  /^((?!FETCH_)[A-Z_]*HEAD|index|sharedindex\..*|shallow|packed-refs|commondir|gitdir|refs|reftable|git-crypt)$/;
const COPIED_INFO = ['info/exclude', 'info/attributes', 'info/sparse-checkout'];

export type Files = Required<Omit<Confinement, 'network'>>;

export interface GitViewOptions extends Pick<WorkspaceView, 'liveRefs'> {
  user: UserEnvironment;
  /** All of the workspace's git directories. */
  gitDirs: string[];
  /** The git directory of the workspace's own work tree. Those of other linked work trees are left out. */
  ownDir?: string;
}

/** Shows `gitDir` read-only, through a copy in `folder`. */
export async function viewGitDir(
  gitDir: string,
  folder: string,
  { user, gitDirs, ownDir, liveRefs }: GitViewOptions,
): Promise<Files> {
  const all = gitDirsUnder(gitDir, ownDir);
  if (!hasMounts())
    return { readable: [gitDir], writable: [], hidden: await secretFiles(all, user), mounts: [] };
  const copy = join(folder, 'copy');
  const mounts: Mount[] = [{ path: gitDir, source: copy, access: 'frozen' }];
  const show = (dir: string, name: string): void => {
    const source = realSubfolder(dir, name, gitDirs);
    if (source !== undefined) mounts.push({ path: join(dir, name), source, access: 'readable' });
  };
  for (const [index, dir] of all.entries()) {
    await copyGitDir(dir, join(copy, relative(gitDir, dir)), user);
    show(dir, 'objects');
    // Git LFS stores each file that it looks at, even for `git status`.
    const lfs = join(folder, `lfs-${index}`);
    mkdirSync(lfs);
    mounts.push({ path: join(dir, 'lfs'), source: lfs, access: 'writable' });
  }
  if (liveRefs !== undefined && (await user.gitSettings()).some(({ key }) => key.startsWith('filter.lfs.')))
    mounts.push(...(await mountLfsStore(gitDir, folder, gitDirs)));
  if (liveRefs !== undefined && ownDir !== undefined && isWithin(gitDir, ownDir)) {
    // It fails where a branch has that name, or refs are not files.
    await mkdir(join(gitDir, liveRefs)).catch(() => undefined);
    show(gitDir, liveRefs);
  }
  return { readable: [], writable: [], hidden: [], mounts };
}

/**
 * Mounts the person's Git LFS store, which a parent task needs to apply a member's work. Git LFS looks beside each
 * object store that a repository borrows from, so the view borrows from an empty one next to that mount.
 */
async function mountLfsStore(gitDir: string, folder: string, gitDirs: string[]): Promise<Mount[]> {
  await mkdir(join(gitDir, 'lfs/objects'), { recursive: true }).catch(() => undefined);
  const [store, objects] = ['lfs/objects', 'objects'].map((name) => realSubfolder(gitDir, name, gitDirs));
  if (store === undefined || objects === undefined || !isRealFolder(join(objects, 'info'))) return [];
  const [lender, info] = ['farero-lfs', join(folder, 'info')];
  mkdirSync(join(folder, 'copy', lender, 'objects'), { recursive: true });
  mkdirSync(info);
  const stores = [...alternatesOf(objects), join(gitDir, lender, 'objects')];
  writeFileSync(join(info, 'alternates'), stores.map((path) => `${path}\n`).join(''));
  return [
    { path: join(gitDir, 'objects/info'), source: info, access: 'readable' },
    { path: join(gitDir, lender, 'lfs/objects'), source: store, access: 'readable' },
  ];
}

/** All that a clone borrows from `gitDir` and its submodules. */
export function objectStoresOf(gitDir: string, gitDirs: string[]): string[] {
  return [gitDir, ...pathsIn(join(gitDir, 'worktrees')).filter(isGitDir)]
    .flatMap((dir) => gitDirsUnder(dir))
    .flatMap((dir) =>
      OBJECT_STORES.filter((name) => realSubfolder(dir, name, gitDirs)).map((name) => join(dir, name)),
    );
}

/** The person's own git settings for a private `HOME`, by path. */
export async function personalGitFiles(user: UserEnvironment): Promise<Record<string, string>> {
  const settings = await user.gitSettings();
  const { ignore, attributes } = personalFiles(settings, user.env);
  const read = (file: string): string => (leadsToFile(file) ? textOf(file) : '');
  const own = settings.filter((setting) => !isOfRepository(setting));
  return {
    [join(user.home, '.gitconfig')]: [
      safeSettingsText(own, { layout: false }),
      // Explicit, since an agent may have its own XDG_CONFIG_HOME.
      settingText('core.excludesFile', '~/.config/git/ignore'),
      settingText('core.attributesFile', '~/.config/git/attributes'),
    ].join(''),
    [join(user.home, '.config/git/ignore')]: read(ignore),
    [join(user.home, '.config/git/attributes')]: read(attributes),
  };
}

function gitDirsUnder(gitDir: string, ownDir?: string): string[] {
  // A submodule's name may have slashes.
  const submodules = (folder: string): string[] =>
    (isRealFolder(folder) ? pathsIn(folder) : []).flatMap((path) =>
      isGitDir(path) ? gitDirsUnder(path) : submodules(path),
    );
  const linked =
    ownDir !== undefined && join(ownDir, '../..') === gitDir && isGitDir(ownDir) ? gitDirsUnder(ownDir) : [];
  return [...new Set([gitDir, ...linked, ...submodules(join(gitDir, 'modules'))])];
}

async function copyGitDir(dir: string, dest: string, user: UserEnvironment): Promise<void> {
  const names = [...namesIn(dir).filter((name) => COPIED.test(name)), ...COPIED_INFO];
  const files = names.flatMap((name) => [...walkFiles(join(dir, name))]);
  for (const name of ['refs/heads', 'refs/tags']) mkdirSync(join(dest, name), { recursive: true });
  await copyFiles(dir, dest, files);
  for (const name of SETTINGS_FILES) {
    const settings = await user.gitSettingsIn(join(dir, name));
    if (settings.length > 0) writeFileSync(join(dest, name), safeSettingsText(settings, { layout: true }));
  }
}

/** Without mounts, secret files are hidden instead. Git then cannot open a repository whose settings hold a login. */
async function secretFiles(gitDirs: string[], user: UserEnvironment): Promise<string[]> {
  const secret = gitDirs.map((dir) => join(dir, 'logs'));
  for (const file of gitDirs.flatMap((dir) => SETTINGS_FILES.map((name) => join(dir, name))))
    if (holdsCredentials(await user.gitSettingsIn(file))) secret.push(file);
  return secret;
}
