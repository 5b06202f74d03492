// The runs that chats start: how they are marked, planned and bounded.
import { figure } from '@farero/base';
import { isActive, listRuns, repositoriesHere, type RunListing } from '@farero/history';
import { makePlan, requireObjective } from '@farero/planner';
import { ToolRefusal } from '@farero/plugins';
import type { RoleDescription } from '@farero/roles';
import { hasOwner, readPlan, readRun, readUnstoppedRuns, type Engine, type RunRow } from '@farero/store';
import { hasWriter, makersOf, totalTokens, type Limits, type Plan } from '@farero/workflows';
import type { Context } from '../context.ts';
import { continueRun } from '../runs/follow-up.ts';
import { startRun } from '../runs/start.ts';

const LABELS = { via: 'chat' };

export interface ChatTask {
  /** As it was when the server started. */
  role: RoleDescription;
  prompt: string;
  maker?: string;
  continues?: string;
}

/** The runs that chats have started in the working folder's repository, newest first. */
export function listChatRuns(engine: Engine, page: { offset: number; limit: number }): RunListing[] {
  return listRuns(engine, { labels: LABELS, repositories: repositoriesHere(engine), ...page });
}

export function activeChatRuns(engine: Engine): string[] {
  return readUnstoppedRuns(engine.database)
    .filter((row) => isChatRun(engine, row) && isActive(row) && hasOwner(engine.home, row.id))
    .map(({ id }) => id);
}

/** Resolves once a background process owns the run. `earlier` are the runs that this chat has started. */
export async function startChatRun(context: Context, task: ChatTask, earlier: string[]): Promise<void> {
  const { engine, warn: onWarning } = context;
  const { role, prompt, maker, continues } = task;
  // The chat may be able to edit the role's file, and that must not turn a read-only role into a writer.
  const access = role.readOnly ? { readOnly: true } : { worktree: true };
  const options = { ...access, unattended: true, labels: LABELS, onWarning };
  const { plan, resources } = await makePlan(engine, { role: role.selector }, options);
  const [root] = plan.roles;
  // The bare name of a local role that has been removed could now mean a package's role.
  if (root.selector !== role.selector) throw new ToolRefusal(`The role ${role.selector} no longer exists.`);
  requireRoom(engine, plan.limits, earlier);

  if (continues !== undefined) {
    requireContinuable(engine, continues, task);
    await continueRun(context, continues, prompt, { detach: true, limits: plan.limits, onWarning });
    return;
  }
  const objective = await requireObjective({}, { objective: prompt });
  const roles: Plan['roles'] = [withMaker(root, maker)];
  await startRun(context, { plan: { ...plan, objective, roles }, resources }, { detach: true, onWarning });
}

function isChatRun(engine: Engine, { labels, repository }: RunRow): boolean {
  return labels.via === LABELS.via && repositoriesHere(engine).includes(repository);
}

/** The limits of one run also bound a chat's tasks together, as they would a root's. */
function requireRoom(engine: Engine, limits: Limits, earlier: string[]): void {
  if (activeChatRuns(engine).length >= limits.maxParallel) {
    throw new ToolRefusal(
      `Chats in this repository are at their limit of ${limits.maxParallel} open tasks. ` +
        'Wait for one with list_delegations, giving "all" and "wait", and then try again.',
    );
  }
  const usages = earlier.flatMap((id) => readRun(engine.database, id)?.usage ?? []);
  const spent = {
    maxTasks: earlier.length,
    maxTokens: usages.reduce((sum, usage) => sum + (totalTokens(usage) ?? 0), 0),
    maxCost: usages.reduce((sum, { cost }) => sum + (cost ?? 0), 0),
  };
  for (const name of ['maxTasks', 'maxTokens', 'maxCost'] as const) {
    const limit = limits[name];
    if (limit === undefined || spent[name] < limit) continue;
    throw new ToolRefusal(
      `This chat's tasks have reached limits.${name}, which is ${figure(limit)}. Only the user may raise it.`,
    );
  }
}

function requireContinuable(engine: Engine, id: string, { role, maker }: ChatTask): void {
  const row = readRun(engine.database, id);
  const plan = row?.endedAt !== undefined && isChatRun(engine, row) && readPlan(engine.database, row);
  // A person can give any run the label, so its plan must also be one that this chat could have made.
  const isAlike =
    plan &&
    plan.unattended &&
    plan.roles.every(({ selector }) => selector === role.selector) &&
    (!hasWriter(plan) || (plan.worktree && !role.readOnly));
  if (!isAlike) throw new ToolRefusal(`That is not a finished task that a chat gave to ${role.selector}.`);
  withMaker(plan.roles[0], maker);
}

/** A role with a panel keeps to one maker's models, by default the first. */
function withMaker(role: Plan['roles'][0], given: string | undefined): Plan['roles'][0] {
  const makers = makersOf(role);
  const maker = given ?? makers[0];
  if (maker === undefined) return role;
  if (makers.includes(maker)) return { ...role, models: role.models.filter((it) => it.maker === maker) };
  const accepted = makers.length === 0 ? 'Leave maker out.' : `Choose from: ${makers.join(', ')}.`;
  throw new ToolRefusal(`${role.selector} has no chain for that maker. ${accepted}`);
}
