// A round lasts while one process drives a run. What the person does between two rounds is not the run's.
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { unshareDependencies } from '../../policy/unshare-files.ts';
import { finishEdit } from '../change/make-edit.ts';
import { readGitState, readPosition, type GitChange } from '../git-state.ts';
import { fileAt, toText } from '../../raw-paths.ts';
import { ignoredAmong } from '../ignored-paths.ts';
import { disarmRepositories, type WrittenArea } from '../nested/disarm.ts';
import type { CheckoutRecord, Edit } from '../record.ts';
import { compareWithKept } from './compare.ts';
import { readLastMove } from './head-moves.ts';
import { readLastSigns, type LastSigns } from './heartbeat.ts';
import { readKeptState, writeKeptState, type KeptState } from './kept-state.ts';
import { surveyCheckout, type KeepOptions } from './survey.ts';

/** Keeps the checkout's state, before any writer starts. Returns the paths that could not be kept. */
export async function beginRound(record: CheckoutRecord, options: KeepOptions): Promise<string[]> {
  await endCutRound(record);
  await finishEdit(record);
  const { workspace, git } = record;
  const folder = await record.keptFolder();
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { sandboxed } = options;
  const [survey, gitState, lastMove] = await Promise.all([
    surveyCheckout(workspace, folder, options),
    sandboxed || workspace.root === undefined ? undefined : readGitState(record),
    sandboxed && workspace.root !== undefined ? readLastMove(git) : undefined,
  ]);
  if (sandboxed) {
    // Before the state is written, or these copies would count as a writer's changes.
    const outermost = [...survey.rebuilt, ...survey.untracked].map((path) => join(git.cwd, toText(path)));
    await unshareDependencies(workspace, options.user, outermost);
  }
  const untracked = [...survey.taken].flatMap(([path, stats]) =>
    stats.isDirectory() || survey.edited.has(path) ? [] : path,
  );
  const ignored = await ignoredAmong(git, survey.repositories, untracked);
  await writeKeptState(folder, survey, ignored, { sandboxed, git: gitState, lastMove });
  return survey.unkept.map(toText);
}

/** The paths that the open round's writers must not change: what has no copy, and the person's nested repositories. */
export async function readLocked(record: CheckoutRecord): Promise<string[]> {
  const state = await readKeptState(await record.keptFolder());
  return state ? [...state.unkept, ...state.locked].map(toText) : [];
}

/**
 * Records what the open round changed, and drops the copies of all else. Call it once its writers are gone. Returns the
 * parts of repositories that it has disabled.
 */
export async function endRound(record: CheckoutRecord, signs?: LastSigns): Promise<string[]> {
  const folder = await record.keptFolder();
  const state = await readKeptState(folder);
  if (state === undefined) return [];
  const until = signs?.until;
  // With no sandbox a writer could have run its program itself.
  const disabled = state.sandboxed
    ? await record.withFiles((permissions) =>
        disarmRepositories(record.git, { ...writtenArea(record, state), until }, permissions),
      )
    : [];
  const comparison = await record.withFiles((permissions) =>
    compareWithKept(record, folder, state, { permissions, signs }),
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
  await record.removeClosedRounds();
  return disabled.map(toText);
}

/** Ends a round whose owner has died. The person may have worked on since. Returns as `endRound`. */
export async function endCutRound(record: CheckoutRecord): Promise<string[]> {
  await record.removeClosedRounds();
  const signs = await readLastSigns(record);
  return signs === undefined ? [] : endRound(record, signs);
}

/** What the open round has changed so far, if there is one. It only reads the checkout. */
export async function readOpenRound(record: CheckoutRecord): Promise<Edit | undefined> {
  const folder = await record.keptFolder();
  const state = await readKeptState(folder);
  if (state === undefined) return undefined;
  record.requireCheckout();
  return compareWithKept(record, folder, state, { signs: await readLastSigns(record) });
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

function writtenArea({ git, workspace }: CheckoutRecord, { scope, unkept, at }: KeptState): WrittenArea {
  return {
    folder: scope.folder,
    skipped: [...scope.excluded, ...unkept],
    gitDirs: [...workspace.gitDirs, ...scope.excluded.map((path) => fileAt(git, path))],
    after: at,
  };
}
