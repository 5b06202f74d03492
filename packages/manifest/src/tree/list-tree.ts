import { readdirSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { Findings } from '../findings.ts';
import { MAX_FILES } from '../limits.ts';
import { followLink } from './follow-link.ts';
import { yieldToEventLoop } from './yield-to-event-loop.ts';
import { refuseCount } from './entry-checker.ts';
import { measure, type PackageFile } from './measure.ts';
import { checkNames, isGitFolder } from './portable-names.ts';
import { emptyTree, type Tree } from './tree.ts';

/** The files in a folder of a snapshot or a revision, which never holds links, sorted by path. */
export async function listFiles(folder: string): Promise<PackageFile[]> {
  const files = await measure(await listTree(folder, new Findings()));
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Walks a package folder without opening a file. `root` is a real path. */
export async function listTree(root: string, findings: Findings): Promise<Tree> {
  const tree = emptyTree();

  const leaveOut = (file: string, reason: string): void => {
    tree.leftOut.set(file, reason);
    const fix = 'Remove it, or put a regular file or folder in its place.';
    findings.warn({ file }, { code: 'left-out', message: `${reason} It is no part of the package.`, fix });
  };

  const walk = async (folder: string, prefix: string, above: readonly string[]): Promise<void> => {
    const trail = [...above, folder];
    const entries = await entriesOf(folder);
    checkNames(prefix, entries, findings);

    for (const entry of entries) {
      const file = prefix + entry.name;
      const here = path.join(folder, entry.name);
      if (entry.isSymbolicLink()) tree.links.push(file);
      const target = entry.isSymbolicLink()
        ? await followLink(here, root, trail)
        : { real: here, kind: entry };

      if ('refusal' in target) leaveOut(file, target.refusal);
      else if (target.kind.isFile()) tree.files.set(file, target.real);
      else if (target.kind.isDirectory()) tree.folders.add(file);
      else leaveOut(file, 'This is a pipe, a socket or a device.');

      enforceCount(tree);
      if ('real' in target && target.kind.isDirectory()) await walk(target.real, `${file}/`, trail);
    }
  };

  await walk(root, '', []);
  return tree;
}

/** Sorted, so that a report does not depend on the file system's order. */
async function entriesOf(folder: string): Promise<Dirent[]> {
  await yieldToEventLoop();
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.filter(({ name }) => !isGitFolder(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
}

// Folders are limited too, because a few links between them can expand without bound.
function enforceCount({ files, folders, leftOut }: Tree): void {
  if (folders.size > MAX_FILES) refuseCount('folder');
  if (files.size + leftOut.size > MAX_FILES) refuseCount('file');
}
