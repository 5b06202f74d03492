// The runs that chats start: how they are marked and planned.
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { isActive, listRuns, POLL_MS, repositoriesHere, type RunListing } from '@farero/history';
import { hostsAllowedIn, makePlan, requireObjective } from '@farero/planner';
import { ToolRefusal } from '@farero/plugins';
import type { RoleDescription } from '@farero/roles';
import {
  hasOwner,
  lockChatStarts,
  readPlan,
  readRun,
  readUnstoppedRuns,
  type Engine,
  type Lock,
  type RunRow,
} from '@farero/store';
import { makersOf, type Plan } from '@farero/workflows';
import type { Context } from '../context.ts';
import { continueRun } from '../runs/follow-up.ts';
import { startRun } from '../runs/start.ts';
import { limitsOfNextTask } from './chat-budget.ts';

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
  const lock = await waitForStartLock(engine);
  try {
    const limits = limitsOfNextTask(engine, plan.limits, earlier, activeChatRuns(engine));
    if (continues === undefined) {
      const objective = await requireObjective({}, { objective: prompt });
      const roles: Plan['roles'] = [withMaker(root, maker)];
      await startRun(
        context,
        { plan: { ...plan, objective, roles, limits }, resources },
        { detach: true, onWarning },
      );
    } else {
      requireContinuable(engine, continues, plan, maker);
      await continueRun(context, continues, prompt, { detach: true, limits, onWarning });
    }
  } finally {
    lock.release();
  }
}

async function waitForStartLock(engine: Engine): Promise<Lock> {
  const [repository = engine.cwd] = repositoriesHere(engine);
  for (;;) {
    const lock = lockChatStarts(engine.home, repository);
    if (lock) return lock;
    await setTimeout(POLL_MS);
  }
}

function isChatRun(engine: Engine, { labels, repository }: RunRow): boolean {
  return labels.via === LABELS.via && repositoriesHere(engine).includes(repository);
}

function requireContinuable(engine: Engine, id: string, fresh: Plan, maker: string | undefined): void {
  const row = readRun(engine.database, id);
  const plan = row?.endedAt !== undefined && isChatRun(engine, row) && readPlan(engine.database, row);
  // A person can label any run, or go on from a chat's with more access. A follow-up would inherit that.
  const hasSameAccess =
    plan &&
    isDeepStrictEqual(accessOf(plan), accessOf(fresh)) &&
    hostsAllowedIn(engine, id, plan).length === 0;
  if (!hasSameAccess) {
    throw new ToolRefusal(
      `That is not a finished task that a chat gave to ${fresh.roles[0].selector}, with the access that it would have now.`,
    );
  }
  withMaker(plan.roles[0], maker);
}

function accessOf({ roles, packages, unattended, allowAll, worktree, setup, requirements }: Plan): unknown[] {
  const roleAccess = roles.map(({ selector, readOnly, enforcement }) => [selector, readOnly, enforcement]);
  const packageNames = packages.map(({ name }) => name);
  return [roleAccess, packageNames, unattended, allowAll, worktree, setup, requirements.checks];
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
