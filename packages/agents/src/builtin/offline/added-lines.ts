import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parsePatch } from 'diff';
import { git } from './git.ts';

/** Line numbers in `after`. */
export async function addedLines(before: string, after: string): Promise<Set<number>> {
  const added = new Set<number>();
  for (const { newStart, lines } of parsePatch(await diff(before, after)).flatMap(({ hunks }) => hunks)) {
    const kept = lines.filter((line) => line.startsWith('+') || line.startsWith(' '));
    for (const [index, line] of kept.entries()) if (line.startsWith('+')) added.add(newStart + index);
  }
  return added;
}

/** Compares copies, which the repository's attributes and a file's odd name cannot affect. */
async function diff(before: string, after: string): Promise<string> {
  const folder = await mkdtemp(path.join(tmpdir(), 'farero-diff-'));
  try {
    await writeFile(path.join(folder, 'before'), before);
    await writeFile(path.join(folder, 'after'), after);
    const flags = ['--no-index', '--unified=0', '--text', '--no-color', '--no-ext-diff', '--no-textconv'];
    return await git(folder, ['-c', 'diff.suppressBlankEmpty=false', 'diff', ...flags, 'before', 'after']);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
