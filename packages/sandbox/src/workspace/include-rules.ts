import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { withReadable } from '../git/confine-git.ts';
import { recordsOf, runGit, type Git } from '../git/git.ts';
import { checkIgnore, listOthers } from '../git/list-files.ts';
import { diffTrees, isSubmodule, listTree } from '../git/trees.ts';
import { statsOf, withTemporaryFolder } from '../paths.ts';
import { toRaw, toText } from '../raw-paths.ts';
import { findBase } from './base.ts';
import type { Workspace } from './workspace.ts';

export const INCLUDE_FILE = '.worktreeinclude';

/** Which files that git does not track a reader may see, or must not. Paths are from the top of the work tree. */
export interface IncludeRules {
  included: string[];
  excluded: string[];
}

/**
 * Reads `.worktreeinclude` and the ignore rules. The commits under review must not decide which of the person's files
 * their reviewer gets, so where their rules differ from the base's, those of the base hold.
 */
export async function readIncludeRules(
  git: Git,
  workspace: Workspace,
  scratch: string,
): Promise<IncludeRules> {
  const ownRules = join(git.cwd, INCLUDE_FILE);
  // The base's tip is used, since the branch may have begun before the base ignored a file.
  const tip =
    workspace.commit &&
    workspace.base &&
    (await findBase({ ...git, confinement: undefined }, workspace.base));
  const base = tip ? tip.commit : workspace.mergeBase;
  const { rulesFiles, submodules } = await differencesFrom(git, base === workspace.commit ? undefined : base);
  if (base === undefined || rulesFiles.length + submodules.length === 0)
    return { included: await listMatching(git, ownRules), excluded: [] };

  return withTemporaryFolder(join(scratch, 'rules-'), async (folder) => {
    await writeRules(git, base, folder);
    const withRules = withReadable(git, [folder]);
    const rules = rulesFiles.includes(INCLUDE_FILE) ? join(folder, INCLUDE_FILE) : ownRules;
    const untracked = recordsOf(await runGit(git, ['ls-files', '-z', '--others', '--exclude-standard']));
    // A new submodule would bring in an ignored repository of that name.
    const candidates = [...untracked, ...submodules.map((path) => `${path}/`)];
    return {
      included: await listMatching(withRules, rules),
      excluded: await ignoredBy(folder, withRules, candidates),
    };
  });
}

/** The rules files that differ between `base` and HEAD, and the submodules that only HEAD has. */
async function differencesFrom(
  git: Git,
  base: string | undefined,
): Promise<{ rulesFiles: string[]; submodules: string[] }> {
  const changes = base === undefined ? [] : [...(await diffTrees(git, base, 'HEAD'))];
  const added = changes.filter(([, { before, after }]) => isSubmodule(after) && !isSubmodule(before));
  return {
    rulesFiles: changes.map(([path]) => toText(path)).filter(isRulesFile),
    submodules: added.map(([path]) => toText(path)),
  };
}

async function writeRules(git: Git, commit: string, folder: string): Promise<void> {
  for (const name of [...(await listTree(git, commit)).keys()].map(toText).filter(isRulesFile)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), await runGit(git, ['cat-file', 'blob', `${commit}:${name}`]));
  }
}

/** Those of `paths` that git would ignore with the rules files in `folder`. */
async function ignoredBy(folder: string, git: Git, paths: string[]): Promise<string[]> {
  const variables = { GIT_DIR: join(git.cwd, '.git'), GIT_WORK_TREE: folder };
  const { ignored, problem } = await checkIgnore({ ...git, cwd: folder, variables }, paths.map(toRaw));
  if (problem !== undefined) throw new Error(`git check-ignore failed: ${problem}`);
  return ignored.map((path) => toText(path).replace(/\/$/, ''));
}

function isRulesFile(name: string): boolean {
  return name === INCLUDE_FILE || (basename(name) === '.gitignore' && !name.split('/').includes('..'));
}

async function listMatching(git: Git, rules: string): Promise<string[]> {
  return statsOf(rules)?.isFile() ? listOthers(git, ['--ignored', `--exclude-from=${rules}`]) : [];
}
