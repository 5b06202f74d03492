import { FareroError } from '@farero/base';
import { byPath } from '../checkout/entries.ts';
import { readOnlyGit } from '../git/confine-git.ts';
import { recordsOf, resolveRef, runGit, withoutFilters, type Git } from '../git/git.ts';
import { listFiles } from '../git/list-files.ts';
import { toRaw } from '../raw-paths.ts';
import { idOf, listTree, modeOf, RAW_DIFF } from '../git/trees.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import { presentVersion, storedVersion, type ComparedFile, type Version } from './compared-file.ts';

const MOVED_SUBMODULE: Version = {
  kind: 'submodule',
  read: () => Promise.resolve(Buffer.from('(another commit, or uncommitted files)')),
};

/** The files that a run was given. */
export interface ReviewedFiles {
  /** What differs from the merge base. With none, what is uncommitted. */
  listChanged(): Promise<ComparedFile[]>;
  /** Undefined for a file that is ignored, or is not there. */
  find(path: string): Promise<Version | undefined>;
}

/** The files of the workspace's commit. */
export function openCommittedFiles(workspace: Workspace, commit: string): ReviewedFiles {
  const git = { cwd: topOf(workspace), env: process.env };
  let tree: ReturnType<typeof listTree> | undefined;
  return {
    listChanged: async () => {
      const { mergeBase = commit } = workspace;
      await requireCommits(git, [mergeBase, commit]);
      return listStored(git, ['diff-tree', mergeBase, commit]);
    },
    find: async (path) => {
      const entry = (await (tree ??= listTree(git, commit))).get(toRaw(path));
      return entry === undefined ? undefined : storedVersion(git, modeOf(entry), idOf(entry));
    },
  };
}

/** The files of the checkout as they are now. It writes nothing. */
export async function openPresentFiles(workspace: Workspace, sandboxed: boolean): Promise<ReviewedFiles> {
  const top = topOf(workspace);
  if (workspace.root === undefined)
    return {
      listChanged: () => Promise.resolve([]),
      find: (path) => Promise.resolve(presentVersion(top, path)),
    };

  const git = await withoutFilters(await readOnlyGit(workspace, process.env, sandboxed));
  const { index, untracked, modified } = await listFiles(git, 'untracked', 'modified');
  const staged = new Map(index.map((entry) => [entry.path, entry]));
  const listed = new Set([...staged.keys(), ...untracked]);
  const listChanged = async (): Promise<ComparedFile[]> => {
    const { commit, mergeBase: base = commit } = workspace;
    // Before the first commit, every file is new.
    if (base === undefined) return [...listed].flatMap((path) => withPresent({ path }, top));
    await requireCommits(git, [base]);
    const files = new Map(
      (await listStored(git, ['diff-index', '--cached', base])).map((file) => [file.path, file]),
    );
    for (const path of [...modified, ...untracked]) {
      const { id, mode, isSubmodule } = staged.get(path) ?? {};
      const file = files.get(path) ?? { path, before: id && mode ? storedVersion(git, mode, id) : undefined };
      files.delete(path);
      for (const present of isSubmodule ? [{ ...file, after: MOVED_SUBMODULE }] : withPresent(file, top))
        files.set(path, present);
    }
    return [...files.values()].sort(byPath);
  };
  return {
    listChanged,
    find: (path) => Promise.resolve(listed.has(path) ? presentVersion(top, path) : undefined),
  };
}

/** Empty for a file that was added and has been deleted again. */
function withPresent(file: ComparedFile, top: string): ComparedFile[] {
  const after = presentVersion(top, file.path);
  return (file.before ?? after) ? [{ ...file, after, isConverted: true }] : [];
}

/** Reads git's raw format. A record with modes and ids is followed by one path, or for a rename by two. */
async function listStored(git: Git, command: string[]): Promise<ComparedFile[]> {
  const args = [...command.toSpliced(1, 0, ...RAW_DIFF, '--find-renames'), '--'];
  const records = recordsOf(await runGit(git, args));
  const versionOf = (mode = '', id = ''): Version | undefined =>
    mode === '000000' ? undefined : storedVersion(git, mode, id);
  const files: ComparedFile[] = [];
  for (let at = 0; at < records.length;) {
    const [oldMode, newMode, oldId, newId, status = ''] = (records[at++] ?? '').slice(1).split(' ');
    const renamedFrom = status.startsWith('R') ? records[at++] : undefined;
    const path = records[at++] ?? '';
    files.push({ path, renamedFrom, before: versionOf(oldMode, oldId), after: versionOf(newMode, newId) });
  }
  return files;
}

async function requireCommits(git: Git, commits: string[]): Promise<void> {
  for (const commit of commits) {
    if (await resolveRef(git, `${commit}^{commit}`)) continue;
    const message = `The repository in ${git.cwd} does not have the run's commit ${commit.slice(0, 12)}.`;
    throw new FareroError('refused', 'work-missing', message, { hint: 'Fetch that commit.' });
  }
}
