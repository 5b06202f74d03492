import { hasCode, plural } from '@farero/base';
import type { Undone } from '@farero/sdk';
import { failure, type Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { stderr, stdout } from '../output/channel.ts';
import { canPrompt, confirm } from '../terminal/prompt.ts';
import { commandLine } from '../views/next-steps.ts';
import { appliedView, conflictList, patchNotes, patchView, statView, undoneView } from '../views/run-work.ts';
import { withFarero } from './with-farero.ts';

export function changes(
  name: string,
  task: string | undefined,
  { stat, json }: { stat?: true; json: boolean },
): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const all = await runs.changes(name, { task });
    const fields = stat ? { ...all, patch: undefined } : all;
    if (all.files.length + all.unkept.length === 0)
      return { fields, stderr: [line(`Run ${all.id} has changed no file.`)] };
    if (stat || json) return { fields, stdout: statView(all) };
    if (stdout.stream.isTTY) return { fields, stdout: [...patchView(all.patch), ...patchNotes(all)] };
    // A patch with its line endings or controls spelled out would no longer apply.
    await stdout.print(patchNotes(all));
    await stdout.printOwn(all.patch);
    return { fields };
  });
}

export function apply(name: string, task: string | undefined): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const fields = await runs.apply(name, { task });
    const { id, conflicts } = fields;
    const outcome = { fields, stdout: appliedView(fields) };
    if (conflicts.length === 0) return outcome;
    const message = `The work of run ${id} conflicts with yours in ${plural(conflicts.length, 'file')}.`;
    const hint = `Settle the marked lines. A file with none is as you had it. Or take it all back: ${commandLine(`runs undo ${id}`)}`;
    return { ...outcome, problem: { status: 'failed', code: 'apply-conflict', message, hint } };
  }).catch(withConflicts);
}

export function undo(name: string, { yes }: { yes?: true }): Promise<Outcome> {
  const approve = async (planned: Undone): Promise<boolean> => {
    await stderr.print(undoneView(planned, { isDone: false }));
    return canPrompt() && confirm([], 'Take these changes back?');
  };
  return withFarero(async ({ runs }) => {
    const fields = await runs.undo(name, { approve: yes ? undefined : approve });
    return { fields, stdout: undoneView(fields, { isDone: true }) };
  }).catch(withConflicts);
}

function withConflicts(error: unknown): Outcome {
  if (!hasCode(error, 'edit-conflict')) throw error;
  return { ...failure(error), stderr: conflictList(error.details) };
}
