import { appendFile, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { alternatesOf, gitFoldersOf, type GitFolders } from '../git/git-folders.ts';
import { currentBranch, querySettings, resolveRef, runGit, withoutFilters, type Git } from '../git/git.ts';
import { listRawFiles, type Listing } from '../git/list-files.ts';
import { objectFormatOf } from '../git/objects.ts';
import { safeSettingsText } from '../git/safe-settings.ts';
import { isRealFolder, statsOf } from '../paths.ts';
import { toText, walk } from '../raw-paths.ts';
import { waitForAll } from '../wait-for-all.ts';
import { checkOutCommit } from './check-out-commit.ts';
import { copyFiles } from './copy-files.ts';
import { copyFilterKeys } from './filter-keys.ts';

/** The settings that decide what counts as a change, and who commits. None of them names a program. */
const CARRIED_SETTINGS =
  '^(core\\.(autocrlf|eol|filemode|symlinks|sparsecheckout|sparsecheckoutcone)|user\\.(name|email))$';
/** Without these, a file of Git LFS or git-crypt would look changed to an agent. The engine runs none of them. */
export const FILTER_SETTINGS = /^(filter\..*\.(clean|smudge|process|required)|diff\..*\.textconv)$/;
const REFRESH = ['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh'];
const CARRIED_REFS = ['refs/heads', 'refs/remotes', 'refs/tags'];
const CARRIED_FILES = ['shallow', 'info/exclude', 'info/attributes'];

/** What a clone takes of its source's files. */
export interface CloneHooks {
  /** `path` is absolute. */
  leavesOut: (path: string, isFolder: boolean) => boolean;
  /** As `copyPaths`. */
  copy: (source: string, dest: string, paths: string[]) => Promise<unknown>;
  /** Called for the repository and for each submodule, once its clone in `dest` has the files that git lists. */
  addIgnored?: (source: Git, dest: string) => Promise<void>;
  /** Called for each of them too, last, when no git is at work in `dest`. */
  finish?: (source: Git, dest: string) => Promise<void>;
}

/**
 * Builds what `git clone --shared` would, with no remote. Unlike that command, it keeps the index and the
 * remote-tracking refs, shares a shallow clone's objects too, and copies files with no checkout and no filter.
 * With `commit`, the clone is detached there, and has nothing of the source's index or files.
 * Gives the top folders of the clone and of its submodules.
 */
export async function cloneRepository(
  source: Git,
  dest: string,
  hooks: CloneHooks,
  commit?: string,
): Promise<string[]> {
  const root = source.cwd;
  const folders = gitFoldersOf(root);
  if (folders === undefined) throw new Error(`${root} no longer has a .git`);
  const clone = { cwd: dest, env: source.env };
  const [listing] = await waitForAll([
    commit === undefined ? listRawFiles(source, 'untracked') : listRawFiles(source),
    makeGitDir(source, folders, clone, commit),
  ]);
  await (commit === undefined
    ? hooks.copy(root, dest, filesToCopy(root, listing, hooks))
    : checkOutCommit(source, dest, commit));

  const made = [dest];
  const submodules = submodulesIn(listing);
  for (const [path, id] of commit === undefined ? submodules : submodulesIn(await listRawFiles(clone))) {
    const nested = { ...source, cwd: join(root, path) };
    // A commit may put a submodule at the path of any repository in the checkout, such as an ignored one.
    if (!submodules.has(path) || !isRealFolder(nested.cwd) || hooks.leavesOut(nested.cwd, true)) continue;
    await mkdir(join(dest, path), { recursive: true });
    if (gitFoldersOf(nested.cwd) === undefined) continue;
    if (commit === undefined) made.push(...(await cloneRepository(nested, join(dest, path), hooks)));
    else if (isRealFolder(join(dest, path)) && (await resolveRef(nested, `${id}^{commit}`)))
      made.push(...(await cloneRepository(nested, join(dest, path), hooks, id)));
  }
  // The copies are new files. Without this, each `git status` on a read-only mount would read them all again.
  const refreshed = withoutFilters(clone).then((git) => runGit(git, REFRESH));
  await waitForAll([refreshed, hooks.addIgnored?.(source, dest)]);
  await hooks.finish?.(source, dest);
  return made;
}

/** The commit of each submodule, by its path as text. */
function submodulesIn({ index }: Listing): Map<string, string> {
  return new Map(index.filter((entry) => entry.isSubmodule).map(({ path, id }) => [toText(path), id]));
}

/** Raw paths. Of a repository that is no submodule, the files are taken and `.git` is not. */
function filesToCopy(root: string, { index, untracked }: Listing, hooks: CloneHooks): string[] {
  const takes = (path: string, isFolder: boolean): boolean =>
    !path.endsWith('/.git') && !hooks.leavesOut(`${root}/${toText(path)}`, isFolder);
  const tracked = index.filter(({ path, isSubmodule }) => !isSubmodule && takes(path, false));
  const others = untracked
    .flatMap((top) => [...walk(root, top, (path, stats) => takes(path, stats.isDirectory()))])
    .flatMap(([path, stats]) => (stats.isDirectory() ? [] : path));
  return [...tracked.map(({ path }) => path), ...others];
}

async function makeGitDir(
  source: Git,
  { own, common }: GitFolders,
  clone: Git,
  at: string | undefined,
): Promise<void> {
  const [branch, commit, refs, settings] = await Promise.all([
    at === undefined ? currentBranch(source) : undefined,
    at ?? resolveRef(source, 'HEAD'),
    runGit(source, ['for-each-ref', '--format=%(objectname) %(refname)', ...CARRIED_REFS]),
    querySettings(source, `${CARRIED_SETTINGS}|${FILTER_SETTINGS.source}`),
  ]);
  const variables = { GIT_DEFAULT_REF_FORMAT: 'files' };
  const format = await objectFormatOf(source, commit);
  await runGit({ ...clone, variables }, ['init', '--quiet', '--template=', `--object-format=${format}`]);
  const carried = [...new Map(settings)]
    .filter(([key]) => at === undefined || !key.startsWith('core.sparse'))
    .map(([key, value]) => ({ scope: 'local', key, value }));
  for (const { key, value } of carried.filter(({ key }) => !FILTER_SETTINGS.test(key)))
    await runGit(clone, ['config', '--', key, value]);

  const gitDir = join(clone.cwd, '.git');
  const filters = carried.filter(({ key }) => FILTER_SETTINGS.test(key));
  await appendFile(join(gitDir, 'config'), safeSettingsText(filters, { layout: false }));
  await copyFilterKeys(source.cwd, gitDir);
  const indexFiles = (await readdir(own)).filter(
    (name) => name === 'index' || name.startsWith('sharedindex.'),
  );
  if (at === undefined) await copyGitFiles(own, gitDir, [...indexFiles, 'info/sparse-checkout']);
  await copyGitFiles(common, gitDir, CARRIED_FILES);
  // Git LFS looks for content beside each store that is named here, but does not follow them further.
  const stores = [join(common, 'objects'), ...alternatesOf(join(common, 'objects'))];
  await writeFile(join(gitDir, 'objects/info/alternates'), stores.map((store) => `${store}\n`).join(''));
  await writeFile(join(gitDir, 'packed-refs'), refs);
  await writeFile(
    join(gitDir, 'HEAD'),
    `${branch === undefined ? (commit ?? '') : `ref: refs/heads/${branch}`}\n`,
  );
}

/** Links are left out: git would write through them. */
function copyGitFiles(source: string, dest: string, names: string[]): Promise<void> {
  const files = names.map((name) => join(source, name)).filter((file) => statsOf(file)?.isFile());
  return copyFiles(source, dest, files);
}
