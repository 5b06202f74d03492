import { mkdir, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { FareroError } from '@farero/base';
import { confineGit } from '../../git/confine-git.ts';
import { filterCommandsIn, withFilterPrograms } from '../../git/filter-programs.ts';
import { INERT } from '../../git/exec-git.ts';
import { askGit, complaintOf, tryGit, type Git } from '../../git/git.ts';
import { readAllSettings, type GitSetting } from '../../git/settings.ts';
import { onDisk, walk } from '../../raw-files.ts';
import { lfsStorageOf } from '../../save/lfs-objects.ts';
import { runRaw } from '../../save/raw-paths.ts';
import { readOnlyPaths } from '../../workspace/workspace.ts';
import { byPath, isSameEntry, SUBMODULE_MODE, type Change, type Entry } from '../entries.ts';
import type { BranchWork, CheckoutRecord } from '../record.ts';

interface Reading {
  /** An agent chose what the person's filters are given, so they run in a sandbox if it did. */
  sandboxed: boolean;
  settings: GitSetting[];
}

const ABSENT = 0;

/** The work as changes to files as a checkout has them: decrypted, out of Git LFS, with its line endings. */
export async function readBranchChanges(
  record: CheckoutRecord,
  work: BranchWork,
  { sandboxed }: Pick<Reading, 'sandboxed'>,
): Promise<Change[]> {
  const { git, blobs } = record;
  record.requireCheckout();
  for (const commit of [work.from, work.to])
    if (!(await askGit(git, ['rev-parse', '--quiet', '--verify', `${commit}^{commit}`])))
      throw missingWork(git, work);
  const reading = { sandboxed, settings: await readAllSettings(git) };
  const rows = await runRaw(git, [
    'diff-tree',
    '-r',
    '-z',
    '--ignore-submodules=none',
    work.from,
    work.to,
    '--',
  ]);

  const read = async (commit: string, side: 0 | 1): Promise<Map<string, Entry>> => {
    // Each path follows a row with a colon, its two modes and its two ids.
    const listed = rows.flatMap((path, at) => {
      const fields = at % 2 === 1 ? (rows[at - 1]?.slice(1).split(' ') ?? []) : [];
      const mode = Number.parseInt(fields[side] ?? '0', 8);
      return mode === ABSENT ? [] : { path, mode, id: fields[side + 2] ?? '' };
    });
    const files = listed.filter(({ mode }) => mode !== SUBMODULE_MODE).map(({ path }) => path);
    const entries = await record.withScratch((folder) => checkOut(record, commit, files, folder, reading));
    for (const { path, mode, id } of listed)
      if (mode === SUBMODULE_MODE) entries.set(path, { mode, digest: await blobs.add(id) });
    return entries;
  };
  const [before, after] = [await read(work.from, 0), await read(work.to, 1)];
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
  reading: Reading,
): Promise<Map<string, Entry>> {
  const files = join(folder, 'files');
  await mkdir(files);
  const git = await filteringGit(record, folder, reading);
  // With an empty work tree, git takes the attributes of the commit, and not those of the checkout.
  if (paths.some((path) => basename(path) === '.gitattributes'))
    git.variables = { ...git.variables, GIT_WORK_TREE: files };
  await runRaw(git, ['read-tree', commit]);
  const input = Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
  const result = await tryGit(git, ['checkout-index', `--prefix=${files}/`, '-z', '--stdin'], { input });
  if (result.code !== 0) {
    const message = `Git cannot check out ${commit.slice(0, 12)}: ${complaintOf(result)}`;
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
  reading: Reading,
): Promise<Git> {
  const { sandboxed, settings } = reading;
  const commands = filterCommandsIn(settings);
  // Git LFS needs to write beside its objects even to read them.
  const [storage, objects] = [
    join(folder, 'lfs'),
    join(lfsStorageOf({ repository: git, settings }), 'objects'),
  ];
  await mkdir(storage);
  await symlink(objects, join(storage, 'objects'));
  const paths = { readable: [...readOnlyPaths(workspace).readable, objects], writable: [folder] };
  const overrides: Git['settings'] = [
    ...INERT,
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
