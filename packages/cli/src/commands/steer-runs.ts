import { goesOn, showLiveTasks, showRun } from '@farero/history';
import { idToActOn, type RunView } from '@farero/sdk';
import type { LimitFlags, PlanFlags } from '../arguments/flags.ts';
import { drive } from '../driving/drive.ts';
import { limitsOf } from '../driving/limits.ts';
import { outcomeOf } from '../driving/run-outcome.ts';
import { catchSignals } from '../driving/signals.ts';
import type { Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { nextStep } from '../views/next-steps.ts';
import { withFarero } from './with-farero.ts';

type Detach = Pick<PlanFlags, 'detach'>;

export function wait(name: string): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const signals = catchSignals();
    // By id from here on, since `last` may come to mean another run.
    const { id } = await runs.show(name);
    const run = await runs.wait(id, { signal: signals.signal }).catch((error: unknown) => {
      if (signals.caught() === undefined) throw error;
      return runs.show(id);
    });
    return outcomeOf({ run, signal: signals.caught() });
  });
}

export function resume(
  name: string,
  flags: LimitFlags & Detach & Pick<PlanFlags, 'allowHost'>,
): Promise<Outcome> {
  const choices = { limits: limitsOf(flags), allowHosts: flags.allowHost, detach: flags.detach };
  return withFarero(async ({ runs }, context) => {
    const id = await idToActOn(context, name);
    // Only a terminal's tree shows the tasks that have ended, and a long run has many to read.
    const tasks = stderr.isTerminal ? showRun(context.engine, id).tasks : showLiveTasks(context.engine, id);
    return outcomeOf(await drive((options) => runs.resume(id, { ...options, ...choices }), { tasks }));
  });
}

export function followUp(
  name: string,
  text: string,
  flags: LimitFlags & Detach & Pick<PlanFlags, 'model' | 'allowHost'>,
): Promise<Outcome> {
  const choices = {
    limits: limitsOf(flags),
    allowHosts: flags.allowHost,
    detach: flags.detach,
    models: flags.model,
  };
  return withFarero(async ({ runs }) =>
    outcomeOf(await drive((options) => runs.continue(name, text, { ...options, ...choices }))),
  );
}

export function answer(name: string, question: string, text: string, { detach }: Detach): Promise<Outcome> {
  return withFarero(async ({ runs }, context) => {
    const before = showRun(context.engine, await idToActOn(context, name));
    const driven = await drive(
      (options) => runs.answer(before.id, question, text, { ...options, detach }),
      before,
    );
    return driven.owned || detach
      ? outcomeOf(driven)
      : done(driven.run, `Answered ${question} of run ${before.id}.`);
  });
}

export function send(name: string, text: string): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const run = await runs.send(name, text);
    const when = run.status === 'running' ? '' : ' It arrives when the run goes on.';
    return done(run, `Sent the message to run ${run.id}.${when}`);
  });
}

export function pause(name: string): Promise<Outcome> {
  return withFarero(async ({ runs }) => stopped(await runs.pause(name)));
}

export function cancel(name: string): Promise<Outcome> {
  return withFarero(async ({ runs }) => stopped(await runs.cancel(name)));
}

function stopped(run: RunView): Outcome {
  return done(run, `Run ${run.id} is ${run.status}.`);
}

function done(run: RunView, message: string): Outcome {
  const next = goesOn(run) ? undefined : nextStep(run);
  return { fields: { run }, stdout: [line(message)], stderr: next === undefined ? [] : [line(next)] };
}
