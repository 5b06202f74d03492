import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { ALLOW_HOST, DETACH, MODEL, RUN, withLimitFlags } from './flags.ts';

export function defineSteering(group: Command, select: Select): void {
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
    .option(...ALLOW_HOST)
    .option(...DETACH)
    .addHelpText('after', examples(['runs resume last --max-cost 10', 'Go on with a larger budget']))
    .action((run, flags) => call(({ resume }) => resume(run, flags)));

  withLimitFlags(group.command('continue'))
    .description("start a run that goes on with this one's root conversation and workspace")
    .argument(...RUN)
    .argument('<TEXT>', 'what to do next')
    .option(...MODEL)
    .option(...ALLOW_HOST)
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
