import { availableParallelism } from 'node:os';
import { relative } from 'node:path';
import { Worker } from 'node:worker_threads';
import { groupBy } from '@farero/base';
import { parentOf, toRaw } from '../raw-paths.ts';
import { waitForAll } from '../wait-for-all.ts';
import { copyBatch, type CopyBatch } from './copy-batch.ts';

/** Fewer files take less time than starting threads for them would save. */
const FILES_FOR_THREADS = 5000;
/** More would wait for each other in the file system. */
const MAX_THREADS = 4;

/** As `copyPaths`, for files that are named by their absolute paths. */
export async function copyFiles(source: string, dest: string, files: Iterable<string>): Promise<void> {
  await copyPaths(source, dest, rawPathsFrom(source, files));
}

export function rawPathsFrom(top: string, files: Iterable<string>): string[] {
  return Array.from(files, (file) => toRaw(relative(top, file)));
}

/**
 * Copies files and links from under `source` to the same raw `paths` under `dest`, where what is there already stays.
 * Sockets and pipes are left out. Times are kept, since build tools go by them.
 * With `maxBytes`, it also leaves out larger files and those that cannot be read, and returns their paths.
 */
export async function copyPaths(
  source: string,
  dest: string,
  paths: string[],
  maxBytes?: number,
): Promise<string[]> {
  const batchOf = (some: string[]): CopyBatch => ({
    source,
    dest,
    folders: [...groupBy(some, parentOf)],
    maxBytes,
  });
  if (paths.length < FILES_FOR_THREADS) return copyBatch(batchOf(paths));

  const threads = Math.min(availableParallelism(), MAX_THREADS);
  const share = Math.ceil(paths.length / threads);
  const copies = Array.from({ length: threads }, (_, at) =>
    copyInThread(batchOf(paths.slice(at * share, (at + 1) * share))),
  );
  return (await waitForAll(copies)).flat();
}

function copyInThread(batch: CopyBatch): Promise<string[]> {
  return new Promise((resolve, reject) => {
    // The flags of a program that uses farero as a library are not meant for this thread.
    new Worker(new URL('./copy-thread.js', import.meta.url), { workerData: batch, execArgv: [] })
      .once('message', resolve)
      .once('error', reject)
      .once('exit', () => reject(new Error('a thread ended before it had copied its files')));
  });
}
