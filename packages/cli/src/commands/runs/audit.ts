import type { Command } from '@commander-js/extra-typings';
import { examples } from '../../arguments/examples.ts';
import { ALLOW_HOST, DETACH, MODEL, RUN, withLimitFlags } from '../../arguments/flags.ts';
import { durationOf, limitsOf } from '../../arguments/limits.ts';
import { wholeNumber } from '../../arguments/values.ts';
import { drive } from '../../driving/drive.ts';
import { outcomeOf } from '../../driving/run-outcome.ts';
import type { Select } from '../../job.ts';
import { askApproval } from '../../terminal/prompt.ts';
import { diffView, pruningView, verificationView } from '../../views/audit.ts';
import { warning } from '../../views/diagnostics.ts';

export function defineAuditing(group: Command, select: Select): void {
  group
    .command('diff')
    .description('show what differs between two runs')
    .argument(...RUN)
    .argument('<OTHER>', 'the run to compare it with')
    .addHelpText('after', examples(['runs diff 3f9a last', 'Compare a run that worked with the latest']))
    .action((run, other) =>
      select(async ({ farero }) => {
        const fields = await farero.runs.diff(run, other);
        return { fields, stdout: diffView(fields) };
      }),
    );

  group
    .command('verify')
    .description("check that a run's record is unedited, and that its roles kept to the plan")
    .argument(...RUN)
    .addHelpText('after', examples(['runs verify last', 'Exit 1 if any check fails']))
    .action((run) =>
      select(async ({ farero }) => {
        const fields = await farero.runs.verify(run);
        const outcome = { fields, stdout: verificationView(fields) };
        if (fields.verified) return outcome;
        const failed = fields.checks.filter((check) => check.status === 'failed').map((check) => check.name);
        const message = `Run ${fields.id} does not verify: ${failed.join(', ')}.`;
        const hint =
          'Do not rely on what those checks name. If the record was edited, compare it with a backup.';
        return { ...outcome, problem: { status: 'failed', code: 'not-verified', message, hint } };
      }),
    );

  withLimitFlags(group.command('rerun'))
    .description("start a fresh run from this one's pinned plan, in its workspace as that is now")
    .argument(...RUN)
    .option(...MODEL)
    .option(...ALLOW_HOST)
    .option(...DETACH)
    .addHelpText(
      'after',
      examples(['runs rerun last --model reviewer=opus', 'Try it again on another model']),
    )
    .action((run, { model, allowHost, detach, ...limits }) =>
      select(async ({ farero }) => {
        const choices = { limits: limitsOf(limits), models: model, allowHosts: allowHost, detach };
        return outcomeOf(await drive((options) => farero.runs.rerun(run, { ...options, ...choices })));
      }),
    );

  group
    .command('prune')
    .description('delete old runs that have ended and left no unsaved work')
    .option('--older-than <DURATION>', 'only runs that ended longer ago than this, such as 30d')
    .option('--keep <N>', 'only runs that are not among the newest N', wholeNumber)
    .option('--dry-run', 'show what would be deleted, and change nothing')
    .option('--yes', 'delete them without being asked')
    .addHelpText(
      'after',
      examples(
        ['runs prune --older-than 30d --dry-run', 'See what would go'],
        ['runs prune --keep 100 --yes', 'Delete all but the newest 100'],
      ),
    )
    .action(({ olderThan, keep, dryRun = false, yes }) =>
      select(
        async ({ farero }) => {
          const warnings: string[] = [];
          const pruning = await farero.runs.prune({
            olderThanMs: durationOf('--older-than', olderThan),
            keep,
            dryRun,
            approve: yes
              ? undefined
              : (planned) => askApproval(pruningView(planned, 'Would delete'), 'Delete them for good?'),
            onWarning: (text) => void warnings.push(text),
          });
          return {
            fields: { dryRun, ...pruning },
            stdout: pruningView(pruning, dryRun ? 'Would delete' : 'Deleted'),
            stderr: warnings.map(warning),
          };
        },
        { changesNothing: dryRun },
      ),
    );
}
