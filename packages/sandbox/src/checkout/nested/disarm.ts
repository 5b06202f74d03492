// A repository's settings and hooks name programs, which the person's git runs there, if only for a shell's prompt.
// No mount can keep a writer from making a repository. So once the writers are gone, such parts are set aside.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gitFoldersOf, linkedWorktreesOf } from '../../git/git-folders.ts';
import { parseSetting, recordsOf, tryGit, type Git } from '../../git/git.ts';
import { settingText } from '../../git/safe-settings.ts';
import { readSettingsFile, type GitSetting } from '../../git/settings.ts';
import { isInAny, joinUnresolved, realPathOf, textOf } from '../../paths.ts';
import { childOf, childrenOf, fileAt, onDisk, parentOf, statsAt } from '../../raw-paths.ts';
import type { TemporaryAccess } from '../permissions.ts';
import { findGitPlaces } from './find-git-places.ts';

/** An allow-list, since many settings name a program, and git adds more. */
const INERT_KEYS = [
  'core\\.(repositoryformatversion|bare|filemode|symlinks|logallrefupdates|ignorecase|precomposeunicode)',
  'core\\.(autocrlf|eol|sparsecheckout|sparsecheckoutcone)',
  'extensions\\.(objectformat|refstorage)',
  'user\\.(name|email)',
  'init\\.defaultbranch',
  'branch\\..*\\.(remote|merge)',
  'remote\\..*\\.(url|fetch)',
  'submodule\\..*\\.(url|active)',
];
const INERT = new RegExp(`^(${INERT_KEYS.join('|')})$`);
const MAX_SETTINGS_BYTES = 1024 * 1024;

/** Where writers have been, and when. Paths are raw, and relative to the top folder. */
export interface WrittenArea {
  folder: string;
  /** Paths that writers could not change. */
  skipped: string[];
  /** The absolute paths of the person's own git directories. */
  gitDirs: string[];
  /** The person's own settings, which may stay although they name a program. */
  settings?: GitSetting[];
  after: number;
  until?: number;
}

/**
 * Adds `.disabled` to the name of each part of a repository that could make git run a program, if writers may have made
 * or changed that repository. Returns the parts' former paths.
 */
export async function disarmRepositories(
  git: Git,
  area: WrittenArea,
  permissions: TemporaryAccess,
): Promise<string[]> {
  const { after, until = Infinity } = area;
  const places = findGitPlaces(git.cwd, area.folder, new Set(area.skipped), permissions);
  const isWritten = (path: string): boolean => {
    const changedMs = statsAt(git.cwd, path)?.ctimeMs ?? 0;
    return changedMs > after && changedMs <= until;
  };
  const open = (path: string): void => {
    const stats = statsAt(git.cwd, path);
    if (stats) permissions.grant(path, stats);
  };
  const disabled: string[] = [];
  const disable = (path: string): void => {
    let name = `${path}.disabled`;
    while (statsAt(git.cwd, name)) name += '.disabled';
    open(parentOf(path));
    permissions.forgetAllIn(path);
    renameSync(onDisk(git.cwd, path), onDisk(git.cwd, name));
    disabled.push(path);
  };

  const written: string[] = [];
  for (const dir of places.gitDirs) {
    const [config, hooks] = [childOf(dir, 'config'), childOf(dir, 'hooks')];
    for (const path of [dir, config, hooks]) open(path);
    const scripts = childrenOf(git.cwd, hooks).filter((hook) => !hook.endsWith('.sample'));
    // A mere `git status` changes the folder. Moving it here, or completing its shape, also changes one of these.
    const signs = [parentOf(dir), ...['HEAD', 'objects', 'refs'].map((name) => childOf(dir, name))];
    const mayBeNew = isWritten(dir) && signs.some(isWritten);
    if (!mayBeNew && ![config, hooks, ...scripts, childOf(dir, 'commondir')].some(isWritten)) continue;
    written.push(dir);
    const inert = await inertSettings(git, config, area.settings ?? []);
    if (inert !== undefined) {
      disable(config);
      writeFileSync(onDisk(git.cwd, config), inert, { flag: 'wx', encoding: 'latin1' });
    }
    if (scripts.length > 0 || statsAt(git.cwd, hooks)?.isSymbolicLink()) disable(hooks);
  }

  const disarmed = written.map((dir) => fileAt(git, dir));
  for (const path of written.map((dir) => childOf(dir, 'commondir'))) {
    const [file, stats] = [fileAt(git, path), statsAt(git.cwd, path)];
    const target = stats?.isFile() && realPathOf(joinUnresolved(dirname(file), pathIn(file)));
    if (stats && !(target && disarmed.includes(target))) disable(path);
  }
  for (const path of places.pointers.filter(isWritten)) {
    const pointer = fileAt(git, path);
    const { own, common } = targetOf(pointer) ?? {};
    const isSafe =
      own !== undefined &&
      common !== undefined &&
      (disarmed.includes(own) ||
        (isInAny(area.gitDirs, own) && (await namesWorkTree(git, { own, common }, pointer))));
    if (!isSafe) disable(path);
  }
  if (disabled.length === 0) return [];
  // What lay in a folder that was renamed has another path now.
  return [...disabled, ...(await disarmRepositories(git, area, permissions))].sort();
}

/** Git takes all of such a file as one path, less the line's end. */
function pathIn(file: string): string {
  return textOf(file).replace(/[\r\n]+$/, '');
}

/** Undefined for a pointer of several lines, which git reads as one path and `gitFoldersOf` does not. */
function targetOf(pointer: string): ReturnType<typeof gitFoldersOf> {
  const isOneLine = (file: string): boolean => !/[\r\n\0\uFFFD]/.test(pathIn(file));
  const stats = statsAt(dirname(pointer), '.git');
  return stats?.isFile() && stats.size < MAX_SETTINGS_BYTES && isOneLine(pointer)
    ? gitFoldersOf(dirname(pointer))
    : undefined;
}

/** Whether the person made this work tree during the round, with `git worktree add` or `git submodule`. */
async function namesWorkTree(
  git: Git,
  { own, common }: { own: string; common: string },
  pointer: string,
): Promise<boolean> {
  if (own !== common) return linkedWorktreesOf(common).includes(pointer);
  return (await readSettingsFile(join(own, 'config'), git.env)).some(
    ({ key, value }) =>
      key === 'core.worktree' && realPathOf(joinUnresolved(own, value)) === dirname(pointer),
  );
}

/** The text that is to replace a settings file. Undefined if the file is missing, or inert as it is. */
async function inertSettings(git: Git, path: string, trusted: GitSetting[]): Promise<string | undefined> {
  const stats = statsAt(git.cwd, path);
  if (stats === undefined || stats.isDirectory()) return undefined;
  if (!stats.isFile() || stats.size > MAX_SETTINGS_BYTES) return '';
  const { code, stdout } = await tryGit({ ...git, cwd: '/' }, ['config', '--file', '-', '--list', '--null'], {
    input: readFileSync(onDisk(git.cwd, path)),
    encoding: 'latin1',
  });
  const settings = recordsOf(stdout).map(parseSetting);
  const inert = settings.filter(
    ([key, value]) => INERT.test(key) || trusted.some((own) => own.key === key && own.value === value),
  );
  if (code === 0 && inert.length === settings.length) return undefined;
  return inert.map(([key, value]) => settingText(key, value)).join('');
}
