import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { removeFolder } from '@farero/sandbox';

const LOG = 'run.log';

export const checkoutIn = (folder: string): string => path.join(folder, 'checkout');

/** After a stint that was cut short, its agents would remember edits that are on no branch. */
export async function clearCutStint(folder: string): Promise<void> {
  if (existsSync(checkoutIn(folder))) await clear(folder, () => false);
}

/** Deletes the clones, which would be behind the branch next time. A conversation is kept unless it had its own. */
export function clearStint(folder: string, { hasEnded }: { hasEnded: boolean }): Promise<void> {
  return clear(
    folder,
    (name) => !hasEnded && /^t\d+$/.test(name) && !existsSync(path.join(folder, name, 'worktree')),
  );
}

async function clear(folder: string, keeps: (name: string) => boolean): Promise<void> {
  for (const name of await readdir(folder)) {
    if (name !== LOG && !keeps(name)) await removeFolder(path.join(folder, name));
  }
}
