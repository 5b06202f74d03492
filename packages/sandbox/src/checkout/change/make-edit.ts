import { codeOf, FareroError, messageOf, nameSome } from '@farero/base';
import { byPath, type Change } from '../entries.ts';
import { writeGitState } from '../git-state.ts';
import { toText } from '../../raw-paths.ts';
import type { CheckoutRecord, Edit, Step } from '../record.ts';
import { Draft } from './draft.ts';
import { partialFileFor, writeChanges } from './write-changes.ts';

type Command = 'apply' | 'undo';

interface Conflict {
  path: string;
  /** A copy of what the change would put there. Absent if it would remove the file. */
  wanted?: string;
}

export function withDraft<Result>(
  record: CheckoutRecord,
  plan: (draft: Draft) => Promise<Result>,
): Promise<Result> {
  return record.withFiles((permissions) => plan(new Draft(record, permissions)));
}

/** Records an edit in the ledger, and then makes it. After a crash, `finishEdit` completes it. */
export async function makeEdit(
  record: CheckoutRecord,
  command: Command,
  edit: Edit,
  steps: Step[],
): Promise<void> {
  const unfinished = { command, edit: await record.addEdit(edit) };
  await record.writeLedger({ ...(await record.readLedger()), steps, unfinished });
  await finishEdit(record);
}

/** Completes the ledger's unfinished edit, if any. It merges again, since the person may have edited meanwhile. */
export async function finishEdit(
  record: CheckoutRecord,
): Promise<{ command: Command; edit: Edit } | undefined> {
  const { unfinished, ...ledger } = await record.readLedger();
  if (unfinished === undefined) return undefined;
  const [{ command }, edit] = [unfinished, record.readEdit(unfinished.edit)];
  await removePartialFiles(record);
  await write(record, command, async (draft) => {
    const conflicts = await draft.merge(edit.changes);
    if (conflicts.length > 0)
      throw conflictError(record, conflicts, `An earlier ${command} was cut short, and stays so.`);
  });
  if (edit.git) await writeGitState(record, edit.git).catch(rethrowWriteError(record, command));
  await record.writeLedger(ledger);
  return { command, edit };
}

async function write(
  record: CheckoutRecord,
  command: Command,
  plan: (draft: Draft) => Promise<void>,
): Promise<void> {
  const changes = await withDraft(record, (draft) => plan(draft).then(() => draft.changes));
  await record
    .withFiles((permissions) => writeChanges(record.git.cwd, changes, record.blobs, permissions))
    .catch(rethrowWriteError(record, command));
}

/** Removes the half-written files that the unfinished edit may have left. */
export async function removePartialFiles(record: CheckoutRecord): Promise<void> {
  const { unfinished } = await record.readLedger();
  if (unfinished === undefined) return;
  const paths = new Set(record.readEdit(unfinished.edit).changes.map(({ path }) => partialFileFor(path)));
  await write(record, unfinished.command, async (draft) => {
    for (const path of paths) await draft.merge([{ path, before: await draft.entryAt(path) }]);
  });
}

function rethrowWriteError({ git }: CheckoutRecord, command: Command): (error: unknown) => never {
  return (error) => {
    if (error instanceof FareroError || codeOf(error) === undefined) throw error;
    const next = `then repeat the ${command} to finish it. Nothing is lost.`;
    if (codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT') {
      const hint = `Free some space there, ${next}`;
      throw new FareroError('unavailable', 'disk-full', `${git.cwd} is on a full disk.`, {
        hint,
        cause: error,
      });
    }
    throw new FareroError('failed', 'unwritable', `Cannot write in ${git.cwd}: ${messageOf(error)}`, {
      hint: `Check the permissions there, ${next}${command === 'apply' ? ' Or take it back with runs undo.' : ''}`,
      cause: error,
    });
  };
}

export function conflictError(
  { blobs }: CheckoutRecord,
  changes: Change[],
  consequence: string,
): FareroError {
  const conflicts = changes.toSorted(byPath).map(({ path, after }): Conflict => ({
    path: toText(path),
    wanted: after?.digest && blobs.fileOf(after.digest),
  }));
  const names = nameSome(conflicts.map(({ path }) => path));
  const message = `Later edits are in the way in ${names}. ${consequence}`;
  return new FareroError('refused', 'edit-conflict', message, {
    hint: 'Move your version of each file aside, put its copy there if one is listed, and try again.',
    details: { conflicts },
  });
}
