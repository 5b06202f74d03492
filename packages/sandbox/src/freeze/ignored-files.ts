import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { complaintOf, recordsOf, runGit, tryGit, type Git } from '../git/git.ts';
import { statsOf } from '../paths.ts';
import { findBase } from '../workspace/base.ts';
import type { Workspace } from '../workspace/workspace.ts';

export const INCLUDE_FILE = '.worktreeinclude';

/** A build cannot do without these. */
const DEPENDENCIES =
  /^(node_modules|bower_components|\.yarn|\.pnp\..*|\.?venv|\.pixi|__pypackages__|.*\.egg-info|vendor|deps|Pods|\.dart_tool)$/;
/** A build makes these again, but tests often expect them. */
const OUTPUTS =
  /^(target|dist|[._]?build|out|lib|obj|generated|__generated__|\.(next|nuxt|svelte-kit|astro|gradle|tox|nox|zig-cache))$/;

export type ToolFolder = 'dependencies' | 'output';

/** What a tool keeps at this path, by its name. It is a list of the harmless, since any other may hold a secret. */
export function toolFolderAt(path: string): ToolFolder | undefined {
  const name = basename(path);
  if (DEPENDENCIES.test(name) || existsSync(join(path, 'pyvenv.cfg'))) return 'dependencies';
  return OUTPUTS.test(name) && statsOf(path)?.isDirectory() ? 'output' : undefined;
}

/** The ignored files and outermost ignored folders, from the top of the work tree. `latin1` gives raw paths. */
export function listIgnored(git: Git, encoding?: 'latin1'): Promise<string[]> {
  return listOthers(git, ['--ignored', '--exclude-standard'], encoding);
}

/** Which files that git does not track a reader may see, or must not. Paths are from the top of the work tree. */
export interface LooseFiles {
  included: string[];
  excluded: string[];
}

/**
 * Reads `.worktreeinclude` and the ignore rules. The commits under review must not decide which of the person's files
 * their reviewer gets, so where their rules differ from the base's, those of the base hold.
 */
export async function findLooseFiles(git: Git, workspace: Workspace, scratch: string): Promise<LooseFiles> {
  const ownRules = join(git.cwd, INCLUDE_FILE);
  // Its tip, since a branch may have begun before the base ignored a file.
  const tip =
    workspace.commit &&
    workspace.base &&
    (await findBase({ ...git, confinement: undefined }, workspace.base));
  const base = tip ? tip.commit : workspace.mergeBase;
  const { rulesFiles, submodules } = await differencesFrom(git, base === workspace.commit ? undefined : base);
  if (base === undefined || rulesFiles.length + submodules.length === 0)
    return { included: await listMatching(git, ownRules), excluded: [] };

  const folder = await mkdtemp(join(scratch, 'rules-'));
  try {
    await writeRules(git, base, folder);
    const confinement = git.confinement && {
      ...git.confinement,
      readable: [...git.confinement.readable, folder],
    };
    const rules = rulesFiles.includes(INCLUDE_FILE) ? join(folder, INCLUDE_FILE) : ownRules;
    const untracked = recordsOf(await runGit(git, ['ls-files', '-z', '--others', '--exclude-standard']));
    // A new submodule would bring in an ignored repository of that name.
    const suspects = [...untracked, ...submodules.map((path) => `${path}/`)];
    return {
      included: await listMatching({ ...git, confinement }, rules),
      excluded: await ignoredBy(folder, { ...git, confinement }, suspects),
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The rules files that differ between `base` and HEAD, and the submodules that only HEAD has. */
async function differencesFrom(
  git: Git,
  base: string | undefined,
): Promise<{ rulesFiles: string[]; submodules: string[] }> {
  const args = ['diff-tree', '-r', '-z', '--ignore-submodules=none', base ?? '', 'HEAD'];
  const records = base === undefined ? [] : recordsOf(await runGit(git, args));
  // Each path follows a record that begins with its two modes.
  const changes = records.flatMap((path, index) =>
    index % 2 === 1 ? { path, modes: records[index - 1] ?? '' } : [],
  );
  return {
    rulesFiles: changes.map(({ path }) => path).filter(isRulesFile),
    submodules: changes.filter(({ modes }) => /^:(?!160000)\d+ 160000/.test(modes)).map(({ path }) => path),
  };
}

async function writeRules(git: Git, commit: string, folder: string): Promise<void> {
  for (const name of recordsOf(await runGit(git, ['ls-tree', '-r', '-z', '--name-only', commit])).filter(
    isRulesFile,
  )) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), await runGit(git, ['cat-file', 'blob', `${commit}:${name}`]));
  }
}

/** Those of `paths` that git would ignore with the rules files in `folder`. */
async function ignoredBy(folder: string, git: Git, paths: string[]): Promise<string[]> {
  const variables = { GIT_DIR: join(git.cwd, '.git'), GIT_WORK_TREE: folder };
  // The dot keeps a name that begins with a colon from being read as a pattern.
  const input = paths.map((path) => `./${path}\0`).join('');
  const result = await tryGit(
    { ...git, cwd: folder, variables },
    ['check-ignore', '--no-index', '-z', '--stdin'],
    { input },
  );
  // With 1, none is ignored.
  if (result.code !== 0 && result.code !== 1)
    throw new Error(`git check-ignore failed: ${complaintOf(result)}`);
  return recordsOf(result.stdout).map((path) => path.replace(/^\.\/|\/$/g, ''));
}

function isRulesFile(name: string): boolean {
  return name === INCLUDE_FILE || (basename(name) === '.gitignore' && !name.split('/').includes('..'));
}

async function listMatching(git: Git, rules: string): Promise<string[]> {
  return statsOf(rules)?.isFile() ? listOthers(git, ['--ignored', `--exclude-from=${rules}`]) : [];
}

async function listOthers(git: Git, flags: string[], encoding?: 'latin1'): Promise<string[]> {
  const paths = recordsOf(
    await runGit(git, ['ls-files', '-z', '--others', '--directory', ...flags], { encoding }),
  );
  return paths.map((path) => path.replace(/\/$/, ''));
}
