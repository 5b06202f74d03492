// A clone's settings, attributes file and git-crypt key are its agent's to change. So the person's filters run in a git
// directory that the engine writes, which shares only the objects with the clone.
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { memoize } from '@farero/base';
import { copyFilterKeys } from '../../clone/filter-keys.ts';
import { filterCommandsIn, withFilterPrograms } from '../../git/confine-git.ts';
import { gitFoldersOf } from '../../git/git-folders.ts';
import { runGit, runRaw, tryGit, withVariables, type Git } from '../../git/git.ts';
import { settingText } from '../../git/safe-settings.ts';
import type { GitSetting } from '../../git/settings.ts';
import { diffTrees, emptyTree, type Entries } from '../../git/trees.ts';
import { quotePath, toRaw } from '../../raw-paths.ts';
import type { OpenClone } from '../open-clone.ts';
import { readPlainFile } from '../plain-file.ts';
import { withIndex } from '../temporary-index.ts';

export const LFS = 'lfs';

/** These filters must run, or git would store a large file whole or a secret as plain text. */
const isEssential = (name: string): boolean => name === LFS || encrypts(name);
const UNCONVERTED = '-text -ident -working-tree-encoding';

export function encrypts(filter = ''): boolean {
  return /^git-crypt(-|$)/.test(filter);
}

export class FilterFailure extends Error {}

/** Runs the filters of the person's repository and global settings. */
export class Filters {
  readonly #clone: OpenClone;
  readonly #gitDir: string;
  readonly #settings: GitSetting[];
  readonly #isOff: boolean;
  readonly #attributeFiles = new Map<string, Promise<Entries>>();
  #withPrograms: Git | undefined;

  /** With `isOff`, every filter counts as one that cannot run. Git LFS writes its objects to `lfsStorage`. */
  static async open(clone: OpenClone, lfsStorage: string, isOff: boolean): Promise<Filters> {
    const filters = new Filters(clone, await mkdtemp(join(clone.temporary, 'git-')), isOff);
    await filters.#makeGitDir(lfsStorage);
    return filters;
  }

  private constructor(clone: OpenClone, gitDir: string, isOff: boolean) {
    this.#clone = clone;
    this.#gitDir = gitDir;
    this.#isOff = isOff;
    this.#settings = filterCommandsIn(clone.settings);
  }

  /** The filter of each of `paths` that has one, by the attributes in `tree`, or else in the work tree. */
  async namesOf(paths: string[], tree?: string): Promise<Map<string, string>> {
    const names = new Map<string, string>();
    if (paths.length === 0) return names;
    const ask = (git: Git, ...flags: string[]): Promise<string[]> =>
      runRaw(git, ['check-attr', ...flags, '-z', '--stdin', 'filter'], paths);
    const git = this.#gitIn(this.#clone.git.cwd);
    const answers = await (tree
      ? withIndex(this.#clone, git, await this.#attributeFilesIn(tree), (own) => ask(own, '--cached'))
      : ask(git));
    for (const [position, path] of paths.entries()) {
      const name = answers[position * 3 + 2] ?? '';
      const applies = this.#isOff || isEssential(name) || this.cleans(name);
      if (applies && !['unspecified', 'unset', 'set'].includes(name)) names.set(path, name);
    }
    return names;
  }

  cleans(name: string): boolean {
    return this.#settings.some(
      ({ key, value }) => value !== '' && [`filter.${name}.clean`, `filter.${name}.process`].includes(key),
    );
  }

  /** Stores files through a filter, or as they are, and gives their ids. `files` are absolute and raw. */
  async store(files: string[], name?: string): Promise<string[]> {
    const git = await this.#gitForFilters();
    const args = ['hash-object', '-w', ...(name ? [] : ['--no-filters']), '--stdin-paths'];
    const output = await this.#run(git, name, args, files.map((file) => `${quotePath(file)}\n`).join(''));
    return output.trim().split('\n');
  }

  /** Writes blobs to temporary files, through a filter or as they are. Gives the files' raw paths. */
  async export(ids: string[], name?: string): Promise<string[]> {
    const folder = await this.checkOut(new Map(ids.map((id, at) => [String(at), `100644 ${id}`])), name);
    return ids.map((_, at) => toRaw(join(folder, String(at))));
  }

  /** Writes entries to a new temporary folder, and gives that. */
  async checkOut(entries: Map<string, string>, name?: string): Promise<string> {
    const folder = await mkdtemp(join(this.#clone.temporary, 'blobs-'));
    await withIndex(this.#clone, await this.#gitForFilters(), entries, (git) =>
      this.#run(git, name, ['checkout-index', '--all', `--prefix=${folder}/`], '', UNCONVERTED),
    );
    return folder;
  }

  #attributeFilesIn(tree: string): Promise<Entries> {
    return memoize(this.#attributeFiles, tree, async () => {
      const { git } = this.#clone;
      const files = await diffTrees(git, emptyTree(this.#clone), tree, [':(glob)**/.gitattributes']);
      return new Map([...files].map(([path, { after }]) => [path, after]));
    });
  }

  /** A filter's command may name a script in the work tree, so without a sandbox git runs in an empty folder. */
  async #gitForFilters(): Promise<Git> {
    const { cwd, confinement } = this.#clone.git;
    return this.#gitIn(confinement ? cwd : await mkdtemp(join(this.#clone.temporary, 'empty-')));
  }

  /** One call at a time: the attributes file is replaced for each. */
  async #run(git: Git, name: string | undefined, args: string[], input: string, more = ''): Promise<string> {
    if (name !== undefined && this.#isOff)
      throw new FilterFailure(`A worker does not run the git filter ${name}.`);
    if (name !== undefined && !this.cleans(name))
      throw new FilterFailure(`Your git settings do not define the filter ${name}.`);
    await writeFile(
      join(this.#gitDir, 'info/attributes'),
      `* ${name ? `filter=${name}` : '-filter'} ${more}\n`,
    );
    try {
      if (name === undefined) return await runGit(git, args, { input });
      const { confinement } = (this.#withPrograms ??= withFilterPrograms(this.#clone.git, this.#settings));
      // Otherwise git takes the content as it is when the filter fails.
      const settings: Git['settings'] = [...(git.settings ?? []), [`filter.${name}.required`, 'true']];
      const { code, stdout, stderr } = await tryGit({ ...git, confinement, settings }, args, { input });
      if (code === 0) return stdout;
      throw new FilterFailure(`The git filter ${name} failed: ${stderr.trim().split('\n')[0] ?? ''}`);
    } finally {
      await this.#copyAttributes();
    }
  }

  #gitIn(workTree: string): Git {
    const { git, objects, plainSettings } = this.#clone;
    const variables = {
      GIT_DIR: this.#gitDir,
      GIT_COMMON_DIR: this.#gitDir,
      GIT_WORK_TREE: workTree,
      GIT_OBJECT_DIRECTORY: objects,
    };
    return { ...withVariables(git, variables), cwd: workTree, settings: plainSettings };
  }

  async #makeGitDir(lfsStorage: string): Promise<void> {
    const { format, repository } = this.#clone;
    for (const name of ['refs', 'info', 'objects']) await mkdir(join(this.#gitDir, name));
    const config = [
      settingText('core.repositoryformatversion', '1'),
      settingText('extensions.objectformat', format),
      settingText('lfs.storage', lfsStorage),
      ...this.#settings.map(({ key, value }) => settingText(key, value)),
    ];
    await writeFile(join(this.#gitDir, 'config'), config.join(''));
    await writeFile(join(this.#gitDir, 'HEAD'), 'ref: refs/heads/main\n');
    await this.#copyAttributes();
    await copyFilterKeys(repository.cwd, this.#gitDir);
  }

  async #copyAttributes(): Promise<void> {
    const common = gitFoldersOf(this.#clone.repository.cwd)?.common;
    const file = common === undefined ? undefined : await readPlainFile(join(common, 'info/attributes'));
    await writeFile(join(this.#gitDir, 'info/attributes'), file?.content ?? '');
  }
}
