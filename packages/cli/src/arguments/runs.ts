import type { Command } from '@commander-js/extra-typings';
import { defineAuditing } from './audit-runs.ts';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { defineExport } from './export-run.ts';
import { DETACH, MODEL, withLimitFlags } from './flags.ts';
import { withSelectionFlags } from './selection-flags.ts';
import { count } from './values.ts';

const RUN = ['<RUN>', 'an id, a unique prefix of one, or last'] as const;
const RUNS_LISTED = 50;

export function defineRuns(program: Command, select: Select): void {
  const group = program
    .command('runs')
    .description('inspect runs, and steer those that have not ended')
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(['runs show last', 'See the latest run'], ['runs resume last', 'Carry it on after a pause']),
    );
  defineReading(group, select);
  defineExport(group, select);
  defineSteering(group, select);
  defineAuditing(group, select);
}

function defineReading(group: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/read-runs.ts'));

  withSelectionFlags(group.command('list'))
    .description('list runs, newest first')
    .option('--sort <ORDER>', 'newest, oldest, cost, tokens or duration')
    .option('--limit <N>', 'only the first N', count, RUNS_LISTED)
    .addHelpText(
      'after',
      examples(
        ['runs list --status waiting', 'See which runs need an answer'],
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

function defineSteering(group: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/steer-runs.ts'));

  group
    .command('wait')
    .description('wait until a run stops, and exit by its status')
    .argument(...RUN)
    .addHelpText('after', examples(['runs wait last > report.md', 'Keep the report of a run in progress']))
    .action((run) => call(({ wait }) => wait(run)));

  group
    .command('answer')
    .description('answer a question, and carry the run on if it had stopped')
    .argument(...RUN)
    .argument('<QUESTION>', 'the id of the question')
    .argument('<TEXT>', 'the answer; yes grants a permission')
    .option(...DETACH)
    .addHelpText('after', examples(['runs answer last q1 "Use Postgres"', 'Answer the first question']))
    .action((run, question, text, flags) => call(({ answer }) => answer(run, question, text, flags)));

  group
    .command('send')
    .description("send a message to a run's root role")
    .argument(...RUN)
    .argument('<TEXT>', 'the message')
    .addHelpText('after', examples(['runs send last "Skip the generated files"', 'Steer a run in progress']))
    .action((run, text) => call(({ send }) => send(run, text)));

  group
    .command('pause')
    .description('stop a run so that it can be resumed')
    .argument(...RUN)
    .addHelpText('after', examples(['runs pause last', 'Pause a run from another terminal']))
    .action((run) => call(({ pause }) => pause(run)));

  withLimitFlags(group.command('resume'))
    .description('carry on a run that is paused or interrupted')
    .argument(...RUN)
    .option(...DETACH)
    .addHelpText('after', examples(['runs resume last --max-cost 10', 'Go on with a larger budget']))
    .action((run, flags) => call(({ resume }) => resume(run, flags)));

  withLimitFlags(group.command('continue'))
    .description("start a run that goes on with this one's root conversation and workspace")
    .argument(...RUN)
    .argument('<TEXT>', 'what to do next')
    .option(...MODEL)
    .option(...DETACH)
    .addHelpText(
      'after',
      examples(
        ['runs continue last "Now fix finding 2"', 'Follow a run up'],
        ['runs continue last "Go on" --model lead=sonnet', 'Rescue a run whose model is out of quota'],
      ),
    )
    .action((run, text, flags) => call(({ followUp }) => followUp(run, text, flags)));

  group
    .command('cancel')
    .description('end a run for good')
    .argument(...RUN)
    .addHelpText('after', examples(['runs cancel last', 'End the latest run and its agents']))
    .action((run) => call(({ cancel }) => cancel(run)));
}
