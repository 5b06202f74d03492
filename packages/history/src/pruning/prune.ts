import { setTimeout } from 'node:timers/promises';
import { FareroError } from '@farero/base';
import { sweepRevisions } from '@farero/plugins';
import {
  deleteRun,
  dropPrunedReceipts,
  findWorkspaceWithRefs,
  hasOwner,
  readFollowUpChain,
  readUnfinishedStarts,
  selectOldRuns,
  linkOperationToRun,
  type Engine,
  type LinkedRun,
} from '@farero/store';
import { badValue } from '../run-query.ts';
import { findSkippedRuns } from './skipped-runs.ts';
import type { PruneOptions, Pruning } from './pruning.ts';
import { rescueFiles } from './rescue-files.ts';
import { removeRunFiles, findRepositoryOf, readNotes, writeNote, type RunFiles } from './run-files.ts';
import { findUnsavedClones } from './unsaved-clones.ts';

/** One transaction deletes at most this many runs, for about this long. */
const BATCH = { runs: 500, ms: 100 };
/** A pause between transactions lets other writers in, since SQLite does not queue them. */
const PAUSE_MS = 25;

export async function pruneRuns(engine: Engine, options: PruneOptions): Promise<Pruning> {
  const planned = await planPruning(engine, options);
  if (options.dryRun) return planned;
  if (planned.pruned.length > 0 && options.approve && !(await options.approve(planned))) {
    throw new FareroError(
      'refused',
      'approval-needed',
      'Pruning was not confirmed, so nothing has changed.',
      {
        hint: 'Run the command again with --yes.',
      },
    );
  }

  const { home, database } = engine;
  const warn = options.onWarning ?? (() => undefined);
  for (const note of readNotes(engine)) await removeRunFiles(home, note, warn);
  const done: Pruning = { pruned: [], skipped: [...planned.skipped] };
  const [waiting, starts] = [new Set(planned.pruned), readUnfinishedStarts(database)];
  // The person may have taken long to answer, and have worked in a clone meanwhile.
  const unsaved = await findUnsavedClones(engine, options.approve ? readChains(engine, waiting).flat() : []);
  const { rescued, failed } = await rescueFiles(home, waiting);
  for (const [id, reason] of failed) unsaved.set(id, reason);
  while (waiting.size > 0) {
    const note = database.write(() =>
      writeNote(home, deleteBatch(engine, waiting, { starts, unsaved }, done)),
    );
    await Promise.all([removeRunFiles(home, note, warn), setTimeout(PAUSE_MS)]);
  }
  for (const steps = dropPrunedReceipts(database); !steps.next().done;) await setTimeout(PAUSE_MS);
  await sweepRevisions(engine);
  return rescued.length === 0 ? done : { ...done, rescued };
}

async function planPruning(engine: Engine, options: PruneOptions): Promise<Pruning> {
  checkSelection(options);
  const before = options.olderThanMs === undefined ? Infinity : Date.now() - options.olderThanMs;
  const selected = new Set(selectOldRuns(engine.database, options.keep ?? 0, before));
  const chains = readChains(engine, selected);
  const candidates = chains.filter((chain) => findSkippedRuns(chain, selected, new Map()).length === 0);
  const unsaved = await findUnsavedClones(engine, candidates.flat());
  const pruning: Pruning = { pruned: [], skipped: [] };
  for (const chain of chains) {
    const skipped = findSkippedRuns(chain, selected, unsaved);
    pruning.skipped.push(...skipped);
    if (skipped.length === 0) pruning.pruned.push(...chain.map((run) => run.id));
  }
  return pruning;
}

/** The chains of follow-ups that `runs` are in, each once. */
function readChains({ database }: Engine, runs: ReadonlySet<string>): LinkedRun[][] {
  const waiting = new Set(runs);
  return database.read(() => {
    const chains: LinkedRun[][] = [];
    for (const id of waiting) {
      const chain = readFollowUpChain(database, id);
      chains.push(chain);
      for (const run of chain) waiting.delete(run.id);
    }
    return chains;
  });
}

/** Checks each run again, since it may have been continued while the person was asked. */
function deleteBatch(
  { home, database }: Engine,
  waiting: Set<string>,
  { starts, unsaved }: Record<'starts' | 'unsaved', Map<string, string>>,
  done: Pruning,
): RunFiles[] {
  const runs: RunFiles[] = [];
  const deadline = performance.now() + BATCH.ms;
  for (const first of waiting) {
    // A run that a process still holds is ending, or about to be continued.
    const chain = readFollowUpChain(database, first).map((run) =>
      hasOwner(home, run.id) ? { ...run, endedAt: null } : run,
    );
    const skipped = findSkippedRuns(chain, waiting, unsaved);
    done.skipped.push(...skipped);
    for (const id of [first, ...chain.map((run) => run.id)]) waiting.delete(id);
    for (const { id } of skipped.length === 0 ? chain : []) {
      runs.push({ run: id, repository: findRepositoryOf(findWorkspaceWithRefs(database, id)) });
      const operation = starts.get(id);
      if (operation !== undefined) linkOperationToRun(database, operation);
      deleteRun(database, id);
      done.pruned.push(id);
    }
    if (runs.length >= BATCH.runs || performance.now() > deadline) break;
  }
  return runs;
}

function checkSelection({ olderThanMs, keep }: PruneOptions): void {
  if (olderThanMs === undefined && keep === undefined) {
    throw new FareroError('usage', 'selection-needed', 'Nothing says which runs to prune.', {
      hint: 'Give --older-than DURATION, --keep N, or both.',
    });
  }
  for (const [name, value] of Object.entries({ olderThanMs, keep })) {
    if (value === undefined || (Number.isSafeInteger(value) && value >= 0)) continue;
    throw badValue(`${name} cannot be ${value}.`, 'Give a whole number, 0 or more.');
  }
}
