// A round lasts while one process drives a run. What the person does between two rounds is not the run's.
import { utimesSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { statsOf } from '../../paths.ts';
import { unshareDependencies } from '../../policy/unshare-files.ts';
import { finishEdit } from '../change/make-edit.ts';
import { readGitState, readPosition, type GitChange } from '../git-state.ts';
import { toText } from '../../raw-paths.ts';
import { ignoredAmong } from '../ignored-paths.ts';
import type { CheckoutRecord, Edit } from '../record.ts';
import { compareWithKept } from './compare.ts';
import { readKeptState, stateFile, writeKeptState, type KeptState } from './kept-state.ts';
import { surveyCheckout, type KeepOptions } from './survey.ts';

const HEARTBEAT_MS = 250;
/** How long after its owner's last heartbeat a writer may still have been at work. */
const GRACE_MS = 1000;

/** Keeps the checkout's state, before any writer starts. Returns the paths that could not be kept. */
export async function beginRound(record: CheckoutRecord, options: KeepOptions): Promise<string[]> {
  await endCutRound(record);
  await finishEdit(record);
  const { workspace, git } = record;
  const folder = await record.keptFolder();
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const [survey, gitState] = await Promise.all([
    surveyCheckout(workspace, folder, options),
    options.sandboxed || workspace.root === undefined ? undefined : readGitState(record),
  ]);
  if (options.sandboxed) {
    // Before the state is written, or these copies would count as a writer's changes.
    const outermost = [...survey.rebuilt, ...survey.untracked].map((path) => join(git.cwd, toText(path)));
    await unshareDependencies(workspace, options.user, outermost);
  }
  const untracked = [...survey.taken].flatMap(([path, stats]) =>
    stats.isDirectory() || survey.edited.has(path) ? [] : path,
  );
  const ignored = await ignoredAmong(git, survey.repositories, untracked);
  await writeKeptState(folder, survey, { git: gitState, ignored });
  return survey.unkept.map(toText);
}

export async function readUnkept(record: CheckoutRecord): Promise<string[]> {
  return (await readKeptState(await record.keptFolder()))?.unkept.map(toText) ?? [];
}

/** Keeps touching the state file, to show that writers may be at work. Returns a function that stops it. */
export function startHeartbeat(record: CheckoutRecord): () => void {
  const beat = async (): Promise<void> =>
    utimesSync(stateFile(await record.keptFolder()), new Date(), new Date());
  // A beat fails while there is no open round. After any other failure, the next beat tries again.
  const timer = setInterval(() => void beat().catch(() => undefined), HEARTBEAT_MS).unref();
  return () => clearInterval(timer);
}

/** Records what the open round changed, and drops the copies of all else. Call it once its writers are gone. */
export async function endRound(record: CheckoutRecord, until?: number): Promise<void> {
  const folder = await record.keptFolder();
  const state = await readKeptState(folder);
  if (state === undefined) return;
  const comparison = await record.withFiles((permissions) =>
    compareWithKept(record, folder, state, { permissions, until }),
  );
  const gitChange = await gitChangeOf(record, state, until);
  const edit = await record.addEdit({ ...comparison, git: gitChange });
  const { rounds, steps } = await record.readLedger();
  if (gitChange || comparison.changes.length + comparison.later.length + comparison.unkept.length > 0) {
    // After a crash, HEAD may have been moved since.
    const { branch, commit } =
      gitChange?.after ?? (until === undefined ? await readPosition(record.git) : record.workspace);
    steps.push({ edit, rounds: [rounds.length], works: [], conflicts: [], head: { branch, commit } });
  }
  await record.writeLedger({ rounds: [...rounds, edit], steps });
  await rm(folder, { recursive: true, force: true });
}

/** Ends a round whose owner has died. The person may have worked on since. */
export async function endCutRound(record: CheckoutRecord): Promise<void> {
  const until = await lastWriteTime(record);
  if (until !== undefined) await endRound(record, until);
}

/** What the open round has changed so far, if there is one. It only reads the checkout. */
export async function readOpenRound(record: CheckoutRecord): Promise<Edit | undefined> {
  const folder = await record.keptFolder();
  const state = await readKeptState(folder);
  if (state === undefined) return undefined;
  record.requireCheckout();
  return compareWithKept(record, folder, state, { until: await lastWriteTime(record) });
}

/** The latest time at which a writer of the open round can have been at work. */
async function lastWriteTime(record: CheckoutRecord): Promise<number | undefined> {
  const heartbeat = statsOf(stateFile(await record.keptFolder()))?.mtimeMs;
  return heartbeat === undefined ? undefined : heartbeat + GRACE_MS;
}

async function gitChangeOf(
  record: CheckoutRecord,
  { git: before }: KeptState,
  until = Infinity,
): Promise<GitChange | undefined> {
  const after = before && (await readGitState(record));
  if (after === undefined || before === undefined || after.movedMs > until) return undefined;
  const hasMoved = before.branch !== after.branch || before.commit !== after.commit;
  // `git status` rewrites the index too, so the index's time matters only if HEAD has not moved.
  const hasStaged = before.index?.digest !== after.index?.digest && (after.index?.modifiedMs ?? 0) <= until;
  return hasMoved || hasStaged ? { before, after } : undefined;
}
