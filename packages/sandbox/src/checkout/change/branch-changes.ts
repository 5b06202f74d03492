import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { FareroError } from '@farero/base';
import { confineGit } from '../../git/confine-git.ts';
import { askGit, complaintOf, INERT, tryGit, type Git } from '../../git/git.ts';
import { runRaw } from '../../save/raw-paths.ts';
import { readOnlyPaths } from '../../workspace/workspace.ts';
import { byPath, isSameEntry, type Change, type Entry } from '../entries.ts';
import { onDisk, walk } from '../raw-files.ts';
import type { CheckoutRecord } from '../record.ts';

/** The work of a private clone: what lies between two commits of the person's repository. */
export interface BranchWork {
  branch: string;
  from: string;
  to: string;
}

const NOT_A_FILE = new Set(['000000', '160000']);

/**
 * The work as changes to files as a checkout has them: decrypted, out of LFS, with its line endings. An agent chose what
 * the person's filters are given, so they run in a sandbox if it did.
 */
export async function readBranchChanges(
  record: CheckoutRecord,
  work: BranchWork,
  { sandboxed }: { sandboxed: boolean },
): Promise<Change[]> {
  const { git } = record;
  record.requireCheckout();
  for (const commit of [work.from, work.to])
    if (!(await askGit(git, ['rev-parse', '--quiet', '--verify', `${commit}^{commit}`])))
      throw missingWork(git, work);
  const records = await runRaw(git, ['diff-tree', '-r', '-z', work.from, work.to, '--']);
  // Each path follows a record that begins with a colon and its two modes.
  const pathsOn = (side: 0 | 1): string[] =>
    records.filter(
      (_, at) => at % 2 === 1 && !NOT_A_FILE.has(records[at - 1]?.slice(1).split(' ')[side] ?? ''),
    );

  const read = (commit: string, paths: string[]): Promise<Map<string, Entry>> =>
    record.withScratch((folder) => checkOut(record, commit, paths, { folder, sandboxed }));
  const [before, after] = [await read(work.from, pathsOn(0)), await read(work.to, pathsOn(1))];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
    .filter((change) => !isSameEntry(change.before, change.after))
    .sort(byPath);
}

async function checkOut(
  { workspace, git: base, blobs }: CheckoutRecord,
  commit: string,
  paths: string[],
  { folder, sandboxed }: { folder: string; sandboxed: boolean },
): Promise<Map<string, Entry>> {
  const files = join(folder, 'files');
  await mkdir(files, { recursive: true });
  const hasOwnAttributes = paths.some((path) => basename(path) === '.gitattributes');
  const git: Git = {
    ...base,
    confinement: sandboxed
      ? await confineGit({ ...readOnlyPaths(workspace), writable: [folder] }, base.env)
      : undefined,
    settings: [...INERT, ['core.sparseCheckout', 'false'], ['core.splitIndex', 'false']],
    // With an empty work tree, git takes the attributes of the commit, and not those of the checkout.
    variables: { GIT_INDEX_FILE: join(folder, 'index'), ...(hasOwnAttributes && { GIT_WORK_TREE: files }) },
  };
  await runRaw(git, ['read-tree', commit]);
  const input = Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
  const result = await tryGit(git, ['checkout-index', `--prefix=${files}/`, '-z', '--stdin'], { input });
  if (result.code !== 0) {
    throw new FareroError(
      'failed',
      'filter-failed',
      `Git cannot check out ${commit.slice(0, 12)}: ${complaintOf(result)}`,
      {
        hint: 'Check that the filters of the repository work, such as Git LFS or git-crypt. Then repeat the command.',
      },
    );
  }
  const entries = new Map<string, Entry>();
  for (const [path, stats] of walk(files, ''))
    if (path !== '') entries.set(path, await blobs.addEntry(onDisk(files, path), stats));
  return entries;
}

function missingWork({ cwd }: Git, { branch }: BranchWork): FareroError {
  return new FareroError(
    'refused',
    'work-missing',
    `The repository in ${cwd} does not have the work of ${branch}.`,
    {
      hint: 'If the run was on Temporal, fetch it with the command in its summary. Otherwise put the first repository back there.',
    },
  );
}
