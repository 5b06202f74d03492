import { FareroError, type Masker } from '@farero/base';
import type { RunView } from '@farero/history';
import {
  findUncommitted,
  makePlan,
  maskerFor,
  requireObjective,
  type Planned,
  type Target,
} from '@farero/planner';
import type { DriveOptions } from '@farero/runner';
import type { StartedRun, StartOptions } from '../api/farero.ts';
import type { Context } from '../context.ts';
import { newRunId } from '../operations/ids.ts';
import { controlOf } from './run-control.ts';

export async function startWorkflow(
  context: Context,
  target: Target,
  options: StartOptions,
): Promise<StartedRun> {
  const { post, detach } = options;
  if (post && detach) {
    throw new FareroError('usage', 'conflicting-flags', '--post cannot be used with --detach.', {
      hint: 'Leave out --post, add --findings, and give `farero runs post RUN` when the run has ended.',
    });
  }
  const choices = post ? { ...options, findings: true } : options;
  const { plan, resources, missingChange } = await makePlan(context.engine, target, choices);
  if (missingChange) throw missingChange;
  const objective = await requireObjective(plan.template, options);
  const start = (): Promise<RunView> =>
    startRun(context, { plan: { ...plan, objective }, resources }, options);
  return post ? (await import('./post.ts')).startAndPost(context, plan, options, start) : start();
}

export async function startRun(
  context: Context,
  { plan, resources }: Planned,
  options: DriveOptions,
): Promise<RunView> {
  // An operation reserves the id beforehand, so that a repeat of it finds the run.
  const id = context.operation?.newRun ?? newRunId();
  const masker = maskerFor(context.engine, resources);
  refuseSecretsInCommands(plan, masker);
  const { objective, pullRequest: pull } = plan;
  const pullRequest = pull && { ...pull, title: masker.mask(pull.title), body: masker.mask(pull.body) };
  const uncommitted = await findUncommitted(plan);
  const final = { ...plan, objective: masker.mask(objective), pullRequest, uncommitted };
  return controlOf(context, plan).start(id, { plan: final, resources }, options);
}

/** A command is stored, shown and told to agents as it is, since a masked one could not be run again. */
function refuseSecretsInCommands({ setup = '', requirements }: Planned['plan'], masker: Masker): void {
  const command = [setup, ...requirements.checks].find((text) => masker.mask(text) !== text);
  if (command === undefined) return;
  throw new FareroError(
    'usage',
    'bad-value',
    `A secret is written out in the command: ${masker.mask(command)}`,
    {
      hint: `Put $NAME in its place, inside single quotes, and list NAME under "passEnv" in your settings.json.`,
    },
  );
}
