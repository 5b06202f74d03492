import { Findings } from '../findings.ts';
import { listTree } from './list-tree.ts';
import { measure, type PackageFile } from './measure.ts';

/** The files below a folder of a snapshot or a revision, sorted by path. Neither ever holds a link. */
export async function listFiles(folder: string): Promise<PackageFile[]> {
  const files = await measure(await listTree(folder, new Findings()));
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}
