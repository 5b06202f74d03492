import { join } from 'node:path';
import { gitLines } from '../git/git.ts';
import type { OpenClone } from './open-clone.ts';
import { readPlainFile } from './plain-file.ts';

/**
 * The commits that were made on a detached HEAD, and that no ref reaches since HEAD was switched elsewhere. Unlike a
 * reset, an amend or a rebase, a switch is no decision to drop them.
 */
export async function findAbandonedCommits({ git, gitDir }: OpenClone): Promise<string[]> {
  const log = (await readPlainFile(join(gitDir, 'logs/HEAD')))?.content.toString('latin1') ?? '';
  const left = new Set<string>();
  let isAtOwnCommit = false;
  for (const [, from = '', to = '', message = ''] of log.matchAll(/^(\w+) (\w+) [^\t\n]*\t?(.*)$/gm)) {
    // For a branch, git gives its name here.
    if (isAtOwnCommit && message.startsWith(`checkout: moving from ${from} `)) left.add(from);
    isAtOwnCommit = left.delete(to) || !message.startsWith('checkout: ');
  }
  if (left.size === 0) return [];
  const args = ['rev-list', '--ignore-missing', '--stdin', '--not', '--all'];
  return (await gitLines(git, args, { lines: [...left] })).filter((id) => left.has(id));
}
