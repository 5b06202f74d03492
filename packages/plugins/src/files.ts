import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';

export interface PackageFile {
  /** From the package's root, with `/`. */
  path: string;
  bytes: number;
  executable: boolean;
}

/** Paths. A file has changed if its contents or its executable bit have. */
export interface FileChanges {
  added: string[];
  changed: string[];
  removed: string[];
}

/** The files of a snapshot or a revision, by path. Neither ever holds a link. */
export async function listFiles(folder: string): Promise<PackageFile[]> {
  const files: PackageFile[] = [];
  for (const name of (await readdir(folder, { recursive: true })).sort()) {
    const stats = await stat(path.join(folder, name));
    if (!stats.isFile()) continue;
    files.push({
      path: name.split(path.sep).join('/'),
      bytes: stats.size,
      executable: (stats.mode & 0o100) !== 0,
    });
  }
  return files;
}

/** `files` are those of the folder `after`. */
export async function compareFiles(
  before: string,
  after: string,
  files: PackageFile[],
): Promise<FileChanges> {
  const left = new Map((await listFiles(before)).map((file) => [file.path, file]));
  const [added, changed]: [string[], string[]] = [[], []];
  for (const file of files) {
    const old = left.get(file.path);
    left.delete(file.path);
    if (old === undefined) added.push(file.path);
    else if (
      old.bytes !== file.bytes ||
      old.executable !== file.executable ||
      (await hashOf(before, file)) !== (await hashOf(after, file))
    )
      changed.push(file.path);
  }
  return { added, changed, removed: [...left.keys()] };
}

async function hashOf(folder: string, file: PackageFile): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path.join(folder, file.path))) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
