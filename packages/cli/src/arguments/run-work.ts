import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { RUN } from './flags.ts';

const TASK = ['[TASK]', 'only the branch of this task'] as const;

export function defineWork(group: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/run-work.ts'));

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
    .action((run, task, flags) => call(({ changes }, format) => changes(run, task, { ...flags, ...format })));

  group
    .command('apply')
    .description("merge the work of a run's private clones into the checkout")
    .argument(...RUN)
    .argument(...TASK)
    .addHelpText('after', examples(['runs apply last', 'Take it in, also over uncommitted edits']))
    .action((run, task) => call(({ apply }) => apply(run, task)));

  group
    .command('undo')
    .description('take back what a run, or runs apply, changed in the checkout')
    .argument(...RUN)
    .option('--yes', 'do it without being asked')
    .addHelpText('after', examples(['runs undo last', 'Get your files back; later edits stay']))
    .action((run, flags) => call(({ undo }) => undo(run, flags)));
}
