import type { Command } from '@commander-js/extra-typings';
import { isActive, type RunView } from '@farero/sdk';
import { examples } from '../../arguments/examples.ts';
import { ALLOW_HOST, DETACH, MODEL, RUN, withLimitFlags } from '../../arguments/flags.ts';
import { limitsOf } from '../../arguments/limits.ts';
import { drive } from '../../driving/drive.ts';
import { outcomeOf } from '../../driving/run-outcome.ts';
import { catchSignals } from '../../driving/signals.ts';
import type { Select } from '../../job.ts';
import type { Outcome } from '../../outcome.ts';
import { line } from '../../output/blocks.ts';
import { stderr } from '../../output/channel.ts';
import { nextStep } from '../../views/next-steps.ts';

export function defineSteering(group: Command, select: Select): void {
  group
    .command('wait')
    .description('wait until a run stops, and exit by its status')
    .argument(...RUN)
    .addHelpText('after', examples(['runs wait last > report.md', 'Keep the report of a run in progress']))
    .action((name) =>
      select(async ({ farero: { runs } }) => {
        const signals = catchSignals();
        // By id from here on, since `last` may come to mean another run.
        const { id } = await runs.show(name);
        const run = await runs.wait(id, { signal: signals.signal }).catch((error: unknown) => {
          if (signals.caught() === undefined) throw error;
          return runs.show(id);
        });
        return outcomeOf({ run, signal: signals.caught() });
      }),
    );

  group
    .command('answer')
    .description('answer a question, and carry the run on if it had stopped')
    .argument(...RUN)
    .argument('<QUESTION>', 'the id of the question')
    .argument('<TEXT>', 'the answer; yes grants a permission')
    .option(...DETACH)
    .addHelpText('after', examples(['runs answer last q1 "Use Postgres"', 'Answer the first question']))
    .action((name, question, text, { detach }) =>
      select(async ({ farero: { runs } }) => {
        const before = await runs.show(await runs.findToChange(name));
        const driven = await drive(
          (options) => runs.answer(before.id, question, text, { ...options, detach }),
          before,
        );
        return driven.owned || detach
          ? outcomeOf(driven)
          : done(driven.run, `Answered ${question} of run ${before.id}.`);
      }),
    );

  group
    .command('send')
    .description("send a message to a run's root role")
    .argument(...RUN)
    .argument('<TEXT>', 'the message')
    .addHelpText('after', examples(['runs send last "Skip the generated files"', 'Steer a run in progress']))
    .action((name, text) =>
      select(async ({ farero: { runs } }) => {
        const run = await runs.send(name, text);
        const when = run.status === 'running' ? '' : ' It arrives when the run goes on.';
        return done(run, `Sent the message to run ${run.id}.${when}`);
      }),
    );

  group
    .command('pause')
    .description('stop a run so that it can be resumed')
    .argument(...RUN)
    .addHelpText('after', examples(['runs pause last', 'Pause a run from another terminal']))
    .action((name) => select(async ({ farero: { runs } }) => stopped(await runs.pause(name))));

  withLimitFlags(group.command('resume'))
    .description('carry on a run that is paused or interrupted')
    .argument(...RUN)
    .option(...ALLOW_HOST)
    .option(...DETACH)
    .addHelpText('after', examples(['runs resume last --max-cost 10', 'Go on with a larger budget']))
    .action((name, { allowHost, detach, ...limits }) =>
      select(async ({ farero: { runs } }) => {
        const choices = { limits: limitsOf(limits), allowHosts: allowHost, detach };
        const id = await runs.findToChange(name);
        // Only the tree on a terminal shows the tasks that have ended, and a long run has many to read.
        const tasks = stderr.isTerminal ? (await runs.show(id)).tasks : runs.liveTasks(id);
        return outcomeOf(await drive((options) => runs.resume(id, { ...options, ...choices }), { tasks }));
      }),
    );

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
        ['runs continue last "Does finding 2 affect the API too?"', 'Follow a run up'],
        ['runs continue last "Go on" --model lead=sonnet', 'Rescue a run whose model is out of quota'],
      ),
    )
    .action((name, text, { model, allowHost, detach, ...limits }) =>
      select(async ({ farero: { runs } }) => {
        const choices = { limits: limitsOf(limits), models: model, allowHosts: allowHost, detach };
        return outcomeOf(await drive((options) => runs.continue(name, text, { ...options, ...choices })));
      }),
    );

  group
    .command('cancel')
    .description('end a run for good')
    .argument(...RUN)
    .addHelpText('after', examples(['runs cancel last', 'End the latest run and its agents']))
    .action((name) => select(async ({ farero: { runs } }) => stopped(await runs.cancel(name))));
}

function stopped(run: RunView): Outcome {
  return done(run, `Run ${run.id} is ${run.status}.`);
}

function done(run: RunView, message: string): Outcome {
  const next = isActive(run) ? undefined : nextStep(run);
  return { fields: { run }, stdout: [line(message)], stderr: next === undefined ? [] : [line(next)] };
}
