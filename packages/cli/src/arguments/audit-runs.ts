import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { ALLOW_HOST, DETACH, MODEL, RUN, withLimitFlags } from './flags.ts';
import { wholeNumber } from './values.ts';

export function defineAuditing(group: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/audit-runs.ts'));

  group
    .command('diff')
    .description('show what differs between two runs')
    .argument(...RUN)
    .argument('<OTHER>', 'the run to compare it with')
    .addHelpText('after', examples(['runs diff 3f9a last', 'Compare a run that worked with the latest']))
    .action((run, other) => call(({ diff }) => diff(run, other)));

  group
    .command('verify')
    .description("check that a run's record is unedited, and that its roles kept to the plan")
    .argument(...RUN)
    .addHelpText('after', examples(['runs verify last', 'Exit 1 if any check fails']))
    .action((run) => call(({ verify }) => verify(run)));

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
    .action((run, flags) => call(({ rerun }) => rerun(run, flags)));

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
    .action((flags) => call(({ prune }) => prune(flags)));
}
