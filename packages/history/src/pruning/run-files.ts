// A folder with no row may be that of a run which is starting, or all that is left of a lost database.
// So a run's files are removed only if a note lists them. The note is written before the rows are deleted.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf } from '@farero/base';
import { forgetWork, releaseCommits, removeFolder } from '@farero/sandbox';
import { readFollowUpChain, runFolder, type Home, type Store } from '@farero/store';
import type { PlanWorkspace } from '@farero/workflows';

/** What is left of a run once its rows are deleted: its folder, and refs in `repository`. */
export interface RunFiles {
  run: string;
  repository?: string;
}

export interface DeletionNote {
  file: string;
  runs: RunFiles[];
}

const NOTE_NAME = /^pruned-[\w-]+\.json$/;
const RUN_ID = /^\w+$/;

/** A linked worktree may be gone by now, while its refs are still in the repository that it belonged to. */
export function findRepositoryOf(workspace: PlanWorkspace | undefined): string | undefined {
  return workspace?.root && [workspace.root, ...workspace.gitDirs].find(isRepository);
}

function isRepository(folder: string): boolean {
  const has = (name: string): boolean => existsSync(path.join(folder, name));
  return has('.git') || (has('HEAD') && has('objects'));
}

/** Call it in the transaction that deletes the runs. */
export function writeNote(home: Home, runs: RunFiles[]): DeletionNote {
  const draft = path.join(home.scratch, 'pruned.json');
  const file = path.join(home.runs, `pruned-${randomUUID()}.json`);
  writeFileSync(draft, JSON.stringify(runs), { flush: true });
  renameSync(draft, file);
  return { file, runs };
}

/** The notes that interrupted prunings left, without the runs whose deletion was never committed. */
export function readNotes({ home, database }: Store): DeletionNote[] {
  const names = readdirSync(home.runs).filter((name) => NOTE_NAME.test(name));
  // Under the write lock, so that no note is read before its transaction has ended.
  return names.map((name) =>
    database.write(() => {
      const file = path.join(home.runs, name);
      return {
        file,
        runs: readNote(file).filter(({ run }) => readFollowUpChain(database, run).length === 0),
      };
    }),
  );
}

function readNote(file: string): RunFiles[] {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as RunFiles[];
  } catch (error) {
    // Another pruning has just deleted the note.
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

/** The note stays for the next pruning if anything could not be removed. */
export async function removeRunFiles(
  home: Home,
  note: DeletionNote,
  warn: (text: string) => void,
): Promise<void> {
  const runs = note.runs.filter(({ run }) => RUN_ID.test(run));
  const failures: unknown[] = [];
  const keep = (error: unknown): void => void failures.push(error);
  for (const root of new Set(runs.map(({ repository }) => repository))) {
    if (root === undefined || !isRepository(root)) continue;
    const ids = runs.filter(({ repository }) => repository === root).map(({ run }) => run);
    const branches = ids.map((run) => `farero/${run}`);
    await forgetWork(root, branches).catch(keep);
    await releaseCommits(root, ids).catch(keep);
  }
  await Promise.all(runs.map(({ run }) => removeFolder(runFolder(home, run)).catch(keep)));
  for (const error of failures)
    warn(`Something of a pruned run is left for the next pruning. ${messageOf(error)}`);
  if (failures.length === 0) await rm(note.file, { force: true });
}
