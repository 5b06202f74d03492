import { mkdir, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { FareroError } from '@farero/base';
import { confineGit, filterCommandsIn, withFilterPrograms } from '../../git/confine-git.ts';
import { NO_HOOKS } from '../../git/exec-git.ts';
import { gitErrorOf, rawIo, resolveRef, runRaw, tryGit, type Git } from '../../git/git.ts';
import { readAllSettings, type GitSetting } from '../../git/settings.ts';
import { onDisk, walk } from '../../raw-paths.ts';
import { lfsStorageOf } from '../../save/filters/lfs-objects.ts';
import { diffTrees, idOf, isSubmodule, NO_FILE } from '../../git/trees.ts';
import { byPath, isSameEntry, SUBMODULE_MODE, type Change, type Entry } from '../entries.ts';
import type { BranchWork, CheckoutRecord } from '../record.ts';

interface FilterOptions {
  /** Whether the agent was confined. The person's filters then are too, since the agent chose their input. */
  sandboxed: boolean;
  settings: GitSetting[];
}

/** The work as changes to checked-out files: decrypted, out of Git LFS, and with converted line endings. */
export async function readBranchChanges(
  record: CheckoutRecord,
  work: BranchWork,
  { sandboxed }: Pick<FilterOptions, 'sandboxed'>,
): Promise<Change[]> {
  const { git, blobs } = record;
  record.requireCheckout();
  for (const commit of [work.from, work.to])
    if (!(await resolveRef(git, `${commit}^{commit}`))) throw missingWork(git, work);
  const reading = { sandboxed, settings: await readAllSettings(git) };
  const changes = [...(await diffTrees(git, work.from, work.to))];

  const read = async (commit: string, side: 'before' | 'after'): Promise<Map<string, Entry>> => {
    const listed = changes.flatMap(([path, { [side]: entry }]) => (entry === NO_FILE ? [] : { path, entry }));
    const files = listed.filter(({ entry }) => !isSubmodule(entry)).map(({ path }) => path);
    const entries = await record.withScratch((folder) => checkOut(record, commit, files, folder, reading));
    for (const { path, entry } of listed)
      if (isSubmodule(entry))
        entries.set(path, { mode: SUBMODULE_MODE, digest: await blobs.add(idOf(entry)) });
    return entries;
  };
  const [before, after] = [await read(work.from, 'before'), await read(work.to, 'after')];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
    .filter((change) => !isSameEntry(change.before, change.after))
    .sort(byPath);
}

async function checkOut(
  record: CheckoutRecord,
  commit: string,
  paths: string[],
  folder: string,
  reading: FilterOptions,
): Promise<Map<string, Entry>> {
  const files = join(folder, 'files');
  await mkdir(files);
  const git = await filteringGit(record, folder, reading);
  // With an empty work tree, git takes the attributes of the commit, and not those of the checkout.
  if (paths.some((path) => basename(path) === '.gitattributes'))
    git.variables = { ...git.variables, GIT_WORK_TREE: files };
  await runRaw(git, ['read-tree', commit]);
  const result = await tryGit(git, ['checkout-index', `--prefix=${files}/`, '-z', '--stdin'], rawIo(paths));
  if (result.code !== 0) {
    const message = `Git cannot check out ${commit.slice(0, 12)}: ${gitErrorOf(result)}`;
    throw new FareroError('failed', 'filter-failed', message, {
      hint: 'Make the filter work without the network, as with git lfs fetch or git-crypt unlock. Or merge the branch.',
    });
  }
  const entries = new Map<string, Entry>();
  for (const [path, stats] of walk(files, ''))
    if (path !== '') entries.set(path, await record.blobs.addEntry(onDisk(files, path), stats));
  return entries;
}

/** The person's git with their filters on, which writes only in `folder`. */
async function filteringGit(
  { workspace, git }: CheckoutRecord,
  folder: string,
  { sandboxed, settings }: FilterOptions,
): Promise<Git> {
  const commands = filterCommandsIn(settings);
  // Git LFS needs to write beside its objects even to read them.
  const storage = join(folder, 'lfs');
  const objects = join(lfsStorageOf({ repository: git, settings }), 'objects');
  await mkdir(storage);
  await symlink(objects, join(storage, 'objects'));
  const paths = { readable: [git.cwd, ...workspace.gitDirs, objects], writable: [folder] };
  const overrides: Git['settings'] = [
    ...NO_HOOKS,
    ['core.sparseCheckout', 'false'],
    ['core.splitIndex', 'false'],
    ['lfs.storage', storage],
    // Otherwise git gives the stored form when a filter fails.
    ...commands
      .filter(({ key, value }) => value !== '' && !key.endsWith('.clean'))
      .map(({ key }): [string, string] => [key.replace(/\w+$/, 'required'), 'true']),
  ];
  const confinement = sandboxed ? await confineGit(paths, git.env, settings) : undefined;
  const variables = { GIT_INDEX_FILE: join(folder, 'index') };
  return withFilterPrograms({ ...git, confinement, settings: overrides, variables }, commands);
}

function missingWork({ cwd }: Git, { branch }: BranchWork): FareroError {
  const message = `The repository in ${cwd} does not have the work of ${branch}.`;
  return new FareroError('refused', 'work-missing', message, {
    hint: 'If the run was on Temporal, fetch it with the command in its summary. Otherwise put the first repository back there.',
  });
}
