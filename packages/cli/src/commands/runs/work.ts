import type { Command } from '@commander-js/extra-typings';
import { hasCode, plural } from '@farero/base';
import type { Applied, Undone } from '@farero/sdk';
import { examples } from '../../arguments/examples.ts';
import { RUN } from '../../arguments/flags.ts';
import type { Select } from '../../job.ts';
import { failure, type Outcome } from '../../outcome.ts';
import { line } from '../../output/blocks.ts';
import { stdout } from '../../output/channel.ts';
import { askApproval } from '../../terminal/prompt.ts';
import { commandLine } from '../../views/next-steps.ts';
import {
  appliedView,
  conflictList,
  patchNotes,
  patchView,
  statView,
  undoneView,
} from '../../views/run-work.ts';

const TASK = ['[TASK]', 'only the branch of this task'] as const;

export function defineWork(group: Command, select: Select): void {
  group
    .command('changes')
    .description('print what a run changed, as a patch')
    .argument(...RUN)
    .argument(...TASK)
    .option('--stat', 'only the files, and how many lines of each')
    .addHelpText(
      'after',
      examples(
        ['runs changes last --stat', 'See which files'],
        ['runs changes last > run.patch', 'Save it for git apply'],
      ),
    )
    .action((name, task, { stat }) =>
      select(async ({ farero, reporter }) => {
        const all = await farero.runs.changes(name, { task });
        const fields = stat ? { ...all, patch: undefined } : all;
        if (all.files.length + all.unkept.length === 0)
          return { fields, stderr: [line(`Run ${all.id} has changed no file.`)] };
        if (stat || reporter.json) return { fields, stdout: statView(all) };
        if (stdout.stream.isTTY) return { fields, stdout: [...patchView(all.patch), ...patchNotes(all)] };
        // The patch is printed raw, because with its control characters escaped it would no longer apply.
        await stdout.print(patchNotes(all));
        await stdout.printExactly(all.patch);
        return { fields };
      }),
    );

  group
    .command('apply')
    .description("merge the work of a run's private clones into the checkout")
    .argument(...RUN)
    .argument(...TASK)
    .addHelpText('after', examples(['runs apply last', 'Take it in, also over uncommitted edits']))
    .action((name, task) =>
      select(({ farero }) => farero.runs.apply(name, { task }).then(appliedOutcome, explainConflicts)),
    );

  group
    .command('undo')
    .description('take back what a run, or runs apply, changed in the checkout')
    .argument(...RUN)
    .option('--yes', 'do it without being asked')
    .addHelpText('after', examples(['runs undo last', 'Get your files back; later edits stay']))
    .action((name, { yes }) =>
      select(({ farero }) => {
        const approve = (planned: Undone): Promise<boolean> =>
          askApproval(undoneView(planned, { isDone: false }), 'Take these changes back?');
        return farero.runs
          .undo(name, { approve: yes ? undefined : approve })
          .then((fields) => ({ fields, stdout: undoneView(fields, { isDone: true }) }), explainConflicts);
      }),
    );
}

function appliedOutcome(fields: Applied): Outcome {
  const { id, conflicts } = fields;
  const outcome = { fields, stdout: appliedView(fields) };
  if (conflicts.length === 0) return outcome;
  const message = `The work of run ${id} conflicts with yours in ${plural(conflicts.length, 'file')}.`;
  const hint = `Settle the marked lines. A file with none is as you had it. Or take it all back: ${commandLine(`runs undo ${id}`)}`;
  return { ...outcome, problem: { status: 'failed', code: 'apply-conflict', message, hint } };
}

function explainConflicts(error: unknown): Outcome {
  if (!hasCode(error, 'edit-conflict')) throw error;
  return { ...failure(error), stderr: conflictList(error.details) };
}
