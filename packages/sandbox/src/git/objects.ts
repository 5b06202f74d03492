import { gitValue, runGit, type Git } from './git.ts';

/** Each batch is held in memory. */
const MAX_BATCH_BYTES = 64 * 1024 * 1024;

/** Yields the content of each object that git has. `size` is what the caller expects, and only bounds a batch. */
export async function* readObjects<Wanted extends { id: string; size: number }>(
  git: Git,
  wanted: Wanted[],
): AsyncGenerator<[Wanted, Buffer]> {
  for (const batch of inBatches(wanted)) {
    const lines = batch.map(({ id }) => id);
    const output = await runGit(git, ['cat-file', '--batch=%(objectsize)'], { lines, encoding: 'latin1' });
    let at = 0;
    for (const one of batch) {
      const start = output.indexOf('\n', at) + 1;
      // In place of a size, git says "ID missing".
      const size = Number(output.slice(at, start));
      at = Number.isNaN(size) ? start : start + size + 1;
      if (!Number.isNaN(size)) yield [one, Buffer.from(output.slice(start, start + size), 'latin1')];
    }
  }
}

function inBatches<Sized extends { size: number }>(all: Sized[]): Sized[][] {
  const batches: Sized[][] = [];
  let room = -1;
  for (const one of all) {
    if (one.size > room) {
      batches.push([]);
      room = MAX_BATCH_BYTES;
    }
    batches.at(-1)?.push(one);
    room -= one.size;
  }
  return batches;
}

export function formatOfId(id: string): string {
  return id.length === 64 ? 'sha256' : 'sha1';
}

/** The hash algorithm of a repository. `id` is any object id from it, if one is at hand. */
export async function objectFormatOf(git: Git, id: string | undefined): Promise<string> {
  return id === undefined ? gitValue(git, ['rev-parse', '--show-object-format']) : formatOfId(id);
}
