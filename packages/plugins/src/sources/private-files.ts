// A package includes every file of its folder, so these checks keep an author from publishing secrets.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { CLAUDE_MANIFEST } from '@farero/agent-files';
import { FareroError, isSecretFileName, makeTemporaryFolder, plural } from '@farero/base';
import type { PackageFile } from '@farero/manifest';
import { execGit, hasGit, type RunResult } from '@farero/sandbox';

const MAX_FILES_SHOWN = 10;
const NPM_LOGIN = /^[^#;\n]*_(auth|authToken|password)\s*=\s*(?!\$\{)\S/m;
/** As with `node_modules`, git usually ignores these, and a package needs them to run. */
const BUILT_FOLDERS = ['dist', 'build', 'lib', 'out', 'vendor'];
const LIST_IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard'];
/** A git hook sets these, and they would lead git to another repository. */
const WITHOUT_HOOK_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Refuses files that usually hold secrets, and those that git ignores. `files` are a copy of those in `folder`. */
export async function refusePrivateFiles(folder: string, files: readonly PackageFile[]): Promise<void> {
  await refuseSecretFiles(folder, files);
  const paths = files.map((file) => file.path);
  const ignored = await listIgnored(folder, paths);
  // If even the manifest is ignored, the whole package is a build's output.
  if (ignored.has(paths.includes('plugin.json') ? 'plugin.json' : CLAUDE_MANIFEST)) return;
  const isIgnored = (file: string): boolean => ignored.has(file.normalize());
  // A folder with a tracked file is source code, whatever its name. Placeholders such as `.gitkeep` do not count.
  const sources = new Set(foldersOf(paths.filter((file) => !isIgnored(file) && !/\/\.git\w+$/.test(file))));
  const isBuilt = (inner: string): boolean =>
    BUILT_FOLDERS.includes(path.posix.basename(inner)) && !sources.has(inner);
  const unwanted = paths.filter(
    (file) => isIgnored(file) && !isDependency(file) && !foldersOf([file]).some(isBuilt),
  );
  if (unwanted.length === 0) return;
  throw refusal(
    folder,
    unwanted,
    'that git ignores',
    'Move out what is private. To publish a file, track it with git add --force, or build it into dist/.',
  );
}

/** Checks file names, so it needs no repository. Files in `node_modules` are public already. */
export async function refuseSecretFiles(source: string, files: readonly PackageFile[]): Promise<void> {
  const secret: string[] = [];
  for (const { path: file, real } of files) {
    const name = path.posix.basename(file);
    if (isDependency(file)) continue;
    if (isSecretFileName(name) || (name === '.npmrc' && NPM_LOGIN.test(await readFile(real, 'utf8'))))
      secret.push(file);
  }
  if (secret.length === 0) return;
  throw refusal(
    source,
    secret,
    'of a kind that holds secrets',
    'Move out what is private, and pack again. To publish a sample, end its name in .example.',
  );
}

/** Git does not look into a submodule, so each repository is asked by itself. */
async function listIgnored(folder: string, paths: readonly string[]): Promise<Set<string>> {
  const nested = foldersOf(paths).filter((inner) => existsSync(path.join(folder, inner, '.git')));
  const hasRules = paths.some((file) => path.posix.basename(file) === '.gitignore');
  const ignored: string[][] = [];
  for (const inner of ['.', ...nested.filter((other) => !isDependency(other))]) {
    const cwd = path.join(folder, inner);
    const listed =
      (await listIgnoredInRepository(cwd)) ?? (hasRules ? await listIgnoredWithoutRepository(cwd) : []);
    ignored.push(listed.map((file) => path.posix.join(inner, file).normalize()));
  }
  return new Set(ignored.flat());
}

/** Undefined if there is no repository, or no git. */
async function listIgnoredInRepository(cwd: string, options: string[] = []): Promise<string[] | undefined> {
  // In a container the checkout is often another user's. That is safe, since `execGit` runs no hooks.
  const result = await runGit(cwd, ['-c', 'safe.directory=*', ...options, ...LIST_IGNORED]);
  return result?.code === 0 ? result.stdout.split('\0').slice(0, -1) : undefined;
}

/** A folder's own `.gitignore` counts before `git init` too, and in a download of the sources. */
async function listIgnoredWithoutRepository(cwd: string): Promise<string[]> {
  const empty = await makeTemporaryFolder(path.join(tmpdir(), 'farero-'));
  try {
    await runGit(empty, ['init', '--bare']);
    const listed = await listIgnoredInRepository(cwd, ['--git-dir', empty, '--work-tree', '.']);
    if (listed !== undefined) return listed;
    throw new FareroError('refused', 'git-failed', `git could not list the files that ${cwd} ignores.`, {
      hint: 'Install git. It is needed to keep ignored files from being published.',
    });
  } finally {
    await rm(empty, { recursive: true, force: true });
  }
}

function foldersOf(paths: readonly string[]): string[] {
  const folders = new Set<string>();
  for (const file of paths) {
    for (let at = path.posix.dirname(file); at !== '.' && !folders.has(at); at = path.posix.dirname(at))
      folders.add(at);
  }
  return [...folders];
}

function isDependency(file: string): boolean {
  return file.split('/').includes('node_modules');
}

function refusal(source: string, files: string[], which: string, hint: string): FareroError {
  const named =
    files.slice(0, MAX_FILES_SHOWN).join(', ') + (files.length > MAX_FILES_SHOWN ? ' and more' : '');
  const message = `${source} has ${plural(files.length, 'file')} ${which}, which would be published: ${named}`;
  return new FareroError('refused', 'private-files', message, { hint, details: { files } });
}

async function runGit(cwd: string, args: string[]): Promise<RunResult | undefined> {
  const env = { ...process.env, ...WITHOUT_HOOK_VARIABLES };
  // A git that was stopped would read as "no repository", and ignored files would be published.
  return hasGit(env) ? execGit(args, { cwd, env, timeoutMs: Infinity }) : undefined;
}
