import { createHash } from 'node:crypto';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runGit } from '../../git/git.ts';
import { readObjects } from '../../git/objects.ts';
import type { Entries } from '../../git/trees.ts';
import { quotePath, toRaw } from '../../raw-paths.ts';
import { editTrees } from '../edit-trees.ts';
import type { OpenClone } from '../open-clone.ts';

/**
 * Copies commits, each with its edits and on the copies of its parents, which have to come before it. Gives the new ids
 * by the old. A copy keeps the author, dates and message, and drops the now invalid signature.
 */
export async function copyCommits(
  { git, temporary, format }: OpenClone,
  edits: Map<string, Entries>,
): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  if (edits.size === 0) return ids;
  const wanted = [...edits].map(([id, entries]) => ({ id, entries, size: 0 }));
  const originals: { id: string; entries: Entries; text: string; tree: string }[] = [];
  for await (const [{ id, entries }, content] of readObjects(git, wanted)) {
    const text = content.toString('latin1');
    originals.push({ id, entries, text, tree: /^tree (\w+)/.exec(text)?.[1] ?? '' });
  }
  // A commit that was passed over would reach the branch as it is.
  if (originals.length < edits.size) throw new Error(`git lost a commit in ${git.cwd}`);
  const trees = await editTrees(git, originals);

  const folder = await mkdtemp(join(temporary, 'commits-'));
  for (const [at, { id, text }] of originals.entries()) {
    const [headers = '', ...message] = text.split('\n\n');
    const rewritten = headers
      .replace(/^tree \w+/, `tree ${trees[at] ?? ''}`)
      .replace(/^parent (\w+)$/gm, (_, parent: string) => `parent ${ids.get(parent) ?? parent}`)
      .replace(/\n(gpgsig|gpgsig-sha256|mergetag) [^\n]*(\n [^\n]*)*/g, '');
    const content = Buffer.from([rewritten, ...message].join('\n\n'), 'latin1');
    // The next commit needs this id before git has seen either.
    ids.set(id, createHash(format).update(`commit ${content.length}\0`).update(content).digest('hex'));
    await writeFile(join(folder, id), content);
  }
  const lines = originals.map(({ id }) => quotePath(toRaw(join(folder, id))));
  await runGit(git, ['hash-object', '-w', '-t', 'commit', '--no-filters', '--stdin-paths'], { lines });
  return ids;
}
