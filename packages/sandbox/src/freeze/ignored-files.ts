import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { recordsOf, runGit, tryGit, type Git } from '../git/git.ts';
import { statsOf } from '../paths.ts';

const INCLUDE_FILE = '.worktreeinclude';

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
  if (DEPENDENCIES.test(name) || statsOf(join(path, 'pyvenv.cfg'))) return 'dependencies';
  return OUTPUTS.test(name) && statsOf(path)?.isDirectory() ? 'output' : undefined;
}

/** The ignored files and outermost ignored folders, from the top of the work tree. */
export function listIgnored(git: Git): Promise<string[]> {
  return listOthers(git, ['--ignored', '--exclude-standard']);
}

/** Which files that git does not track a reader may see, or must not. Paths are from the top of the work tree. */
export interface LooseFiles {
  included: string[];
  excluded: string[];
}

/**
 * Reads `.worktreeinclude` and the ignore rules. The commits under review must not decide which of the person's files
 * their reviewer gets, so where they have changed those rules, the rules of `base` hold.
 */
export async function findLooseFiles(
  git: Git,
  base: string | undefined,
  scratch: string,
): Promise<LooseFiles> {
  const patterns = [INCLUDE_FILE, ':(glob)**/.gitignore'];
  const diff = ['diff-tree', '-r', '-z', '--name-only', base ?? '', 'HEAD', '--', ...patterns];
  const changed = base === undefined ? [] : recordsOf(await runGit(git, diff));
  const ownRules = join(git.cwd, INCLUDE_FILE);
  if (base === undefined || changed.length === 0)
    return { included: await listMatching(git, ownRules), excluded: [] };

  const folder = await mkdtemp(join(scratch, 'rules-'));
  try {
    const tree = recordsOf(await runGit(git, ['ls-tree', '-r', '-z', '--name-only', base]));
    for (const name of tree.filter(isRulesFile)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), await runGit(git, ['cat-file', 'blob', `${base}:${name}`]));
    }
    const confinement = git.confinement && {
      ...git.confinement,
      readable: [...git.confinement.readable, folder],
    };
    const rules = changed.includes(INCLUDE_FILE) ? join(folder, INCLUDE_FILE) : ownRules;
    const input = await runGit(git, ['ls-files', '-z', '--others', '--exclude-standard']);
    const ignoredAtBase = await tryGit(
      {
        ...git,
        cwd: folder,
        confinement,
        variables: { GIT_DIR: join(git.cwd, '.git'), GIT_WORK_TREE: folder },
      },
      ['check-ignore', '--no-index', '-z', '--stdin'],
      { input },
    );
    return {
      included: await listMatching({ ...git, confinement }, rules),
      excluded: recordsOf(ignoredAtBase.stdout),
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function isRulesFile(name: string): boolean {
  return name === INCLUDE_FILE || (basename(name) === '.gitignore' && !name.split('/').includes('..'));
}

async function listMatching(git: Git, rules: string): Promise<string[]> {
  return statsOf(rules)?.isFile() ? listOthers(git, ['--ignored', `--exclude-from=${rules}`]) : [];
}

async function listOthers(git: Git, flags: string[]): Promise<string[]> {
  const paths = recordsOf(await runGit(git, ['ls-files', '-z', '--others', '--directory', ...flags]));
  return paths.map((path) => path.replace(/\/$/, ''));
}
