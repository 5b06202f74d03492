import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { RUN } from './flags.ts';
import { withSelectionFlags } from './selection-flags.ts';
import { count } from './values.ts';

const RUNS_LISTED = 50;

export function defineReading(group: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/read-runs.ts'));

  withSelectionFlags(group.command('list'))
    .description('list runs, newest first')
    .option('--sort <ORDER>', 'newest, oldest, cost, tokens or duration')
    .option('--limit <N>', 'only the first N', count, RUNS_LISTED)
    .addHelpText(
      'after',
      examples(
        ['runs list --status waiting', 'See which runs wait for an answer or a quota'],
        ['runs list --search "src/login.ts timeout" --since 7d', 'Find the runs that spoke of it'],
      ),
    )
    .action((flags) => call(({ list }) => list(flags)));

  withSelectionFlags(group.command('stats'))
    .description('total the outcomes, time, tokens and cost of runs')
    .option('--by <GROUP>', 'day, repository, label, label:KEY, template, role or model')
    .addHelpText('after', examples(['runs stats --by model --since 30d', 'See what each model cost']))
    .action((flags) => call(({ stats }) => stats(flags)));

  group
    .command('show')
    .description('show what a run was given, what it did, and its report')
    .argument(...RUN)
    .option('--all', 'show every task and command of a large run')
    .addHelpText(
      'after',
      examples(['runs show last', 'See the latest run'], ['runs show last --json', 'Get all of it as JSON']),
    )
    .action((run, flags) => call(({ show }) => show(run, flags)));

  group
    .command('events')
    .description("print a run's journal")
    .argument(...RUN)
    .option('--follow', 'go on until the run stops; with --json, print one event a line')
    .addHelpText('after', examples(['runs events last --follow', 'Watch a run from another terminal']))
    .action((run, flags) =>
      call(({ events, follow }, format) => (flags.follow ? follow(run, format) : events(run))),
    );

  group
    .command('transcript')
    .description('print what the agents were told, said and did')
    .argument(...RUN)
    .argument('[TASK]', 'a task id or a role (default: all tasks)')
    .addHelpText('after', examples(['runs transcript last reviewer', "Read one role's conversations"]))
    .action((run, task) => call(({ transcript }) => transcript(run, task)));
}
