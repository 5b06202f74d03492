import { open, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { makeTemporaryFolder } from '@farero/base';
import { MAX_PACKAGE_BYTES } from '../limits.ts';

/** The folder that holds every file of an archive. */
export const TOP_FOLDER = 'package';
/** Compressed or not: the largest package, with room for its headers. */
export const MAX_ARCHIVE_BYTES = MAX_PACKAGE_BYTES * 1.25;

/** A download may have any name, so every file counts, except a manifest given in place of its folder. */
export async function isArchive(source: string): Promise<boolean> {
  return !source.endsWith('.json') && (await stat(source).catch(() => undefined))?.isFile() === true;
}

export async function withTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await makeTemporaryFolder(path.join(tmpdir(), 'farero-archive-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Whether it is a metadata file, which macOS's tar adds beside each file with extended attributes. */
export async function isAppleDouble(file: string): Promise<boolean> {
  return path.basename(file).startsWith('._') && (await readMagic(file)) === '00051607';
}

/** A file's first four bytes, in hex. */
export async function readMagic(file: string): Promise<string> {
  const handle = await open(file);
  try {
    return (await handle.read(Buffer.alloc(4), 0, 4, 0)).buffer.toString('hex');
  } finally {
    await handle.close();
  }
}
