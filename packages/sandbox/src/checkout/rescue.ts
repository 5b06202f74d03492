import { constants, copyFileSync, mkdirSync, renameSync } from 'node:fs';
import { onDisk, parentOf, statsAt, toText, withFoldersAbove } from '../raw-paths.ts';
import { kindOf } from './entries.ts';
import { isUnchanged } from './keep/kept-entries.ts';
import { readKeptFiles, readKeptState } from './keep/kept-state.ts';
import { RecordFolder } from './record.ts';

interface Copy {
  path: string;
  file: string;
}

/**
 * Before a record is deleted: copies to `dest`, by their paths, the person's files that the run deleted or overwrote and
 * that git does not have. Returns their paths there. It may be repeated.
 */
export async function rescueOnlyCopies(folder: string, dest: string): Promise<string[]> {
  const record = new RecordFolder(folder);
  const copies = [...(await copiesOfEndedRounds(record)), ...(await copiesOfOpenRound(record))];
  const folders = new Set(copies.flatMap(({ path }) => withFoldersAbove(path).slice(1)));
  const placed = new Set<string>();
  for (const { path, file } of copies) {
    // The person may have had several versions, one before each round.
    let name = path;
    while (placed.has(name) || folders.has(name)) name += '~';
    placed.add(name);
    mkdirSync(onDisk(dest, parentOf(name)), { recursive: true, mode: 0o700 });
    // Another pruning may have placed the file and be deleting the record, so a failed copy must not touch it.
    const draft = `${dest}/.farero-draft-${process.pid}`;
    copyFileSync(file, draft, constants.COPYFILE_FICLONE);
    renameSync(draft, onDisk(dest, name));
  }
  return [...placed].sort().map(toText);
}

/** A round that has been undone has given its files back. */
async function copiesOfEndedRounds(record: RecordFolder): Promise<Copy[]> {
  const { rounds, steps, unfinished } = await record.readLedger();
  const inEffect = new Set(unfinished ? rounds.keys() : steps.flatMap((step) => step.rounds));
  const seen = new Set<string>();
  const copies: Copy[] = [];
  for (const [round, edit] of rounds.entries()) {
    const { changes, later = [] } = record.readEdit(edit);
    // `undo` leaves what was changed after a crash, and that may have been a writer's change too.
    for (const { path, before, after, inGit } of [...(inEffect.has(round) ? changes : []), ...later]) {
      const digest = kindOf(before) === 'file' ? before?.digest : undefined;
      // A change of permissions leaves the content where it is, for a later round to replace.
      if (digest !== undefined && digest === after?.digest) continue;
      if (digest && !inGit && !seen.has(`${digest} ${path}`))
        copies.push({ path, file: record.blobs.fileOf(digest) });
      // What one round wrote and the next replaced was never the person's.
      for (const side of [before, after]) seen.add(`${side?.digest ?? ''} ${path}`);
    }
  }
  return copies;
}

/** A round stays open if its checkout was moved or removed before it could be ended. */
async function copiesOfOpenRound(record: RecordFolder): Promise<Copy[]> {
  const folder = await record.keptFolder();
  const state = await readKeptState(folder);
  if (state === undefined) return [];
  const copies: Copy[] = [];
  for (const [path, kept] of readKeptFiles(folder, state)) {
    if (kept.copy === undefined || kept.object || kindOf(kept) !== 'file') continue;
    const stats = statsAt(state.scope.top, path);
    if (!(stats && (await isUnchanged(kept, onDisk(state.scope.top, path), stats))))
      copies.push({ path, file: kept.copy });
  }
  return copies;
}
