import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { recordsOf } from '../git/git.ts';
import { statsOf } from '../paths.ts';
import { readPlainFile } from './plain-file.ts';

/** What a clone held at its start that the start commit does not show. */
export interface Note {
  /**
   * `tip`: a ref pointed at `value`. `untracked`: a file, with its index entry. `filtered`: a file, with its index
   * entry, its stamp and perhaps its digest. `nested`: a repository inside the clone, with its digest.
   */
  kind: string;
  value: string;
  path: string;
}

export async function writeNotes(gitDir: string, start: string, notes: Note[]): Promise<void> {
  const file = fileOf(gitDir, start);
  await rm(file, { force: true });
  const records = notes.map(({ kind, value, path }) => `${kind}\t${value}\t${path}\0`);
  await writeFile(file, records.join(''), { encoding: 'latin1', flag: 'wx' });
}

/** An agent can change the notes, but that only alters which of its own work is saved. */
export async function readNotes(gitDir: string, start: string): Promise<Note[]> {
  const file = await readPlainFile(fileOf(gitDir, start));
  return recordsOf(file?.content.toString('latin1') ?? '').map((record) => {
    const [kind = '', value = '', ...path] = record.split('\t');
    return { kind, value, path: path.join('\t') };
  });
}

export function notesOf(
  notes: Note[],
  kind: 'tip' | 'untracked' | 'filtered' | 'nested',
): Map<string, string> {
  return new Map(notes.filter((note) => note.kind === kind).map(({ path, value }) => [path, value]));
}

/** When the notes were written, by the file system's clock. */
export function notesTimeOf(gitDir: string, start: string): number {
  return statsOf(fileOf(gitDir, start))?.mtimeMs ?? 0;
}

function fileOf(gitDir: string, start: string): string {
  return join(gitDir, `farero-start-${start}`);
}
