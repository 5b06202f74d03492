import { hashFile, type PackageFile } from '@farero/manifest';

/** A file has changed if its contents or its executable bit have. */
export interface FileChanges {
  added: string[];
  changed: string[];
  removed: string[];
}

export async function compareFiles(
  before: readonly PackageFile[],
  after: readonly PackageFile[],
): Promise<FileChanges> {
  const left = new Map(before.map((file) => [file.path, file]));
  const [added, changed]: [string[], string[]] = [[], []];
  for (const file of after) {
    const old = left.get(file.path);
    left.delete(file.path);
    if (old === undefined) added.push(file.path);
    else if (await differ(old, file)) changed.push(file.path);
  }
  return { added, changed, removed: [...left.keys()] };
}

async function differ(one: PackageFile, other: PackageFile): Promise<boolean> {
  if (one.size !== other.size || one.executable !== other.executable) return true;
  return (await hashFile(one.real)) !== (await hashFile(other.real));
}
