import { shortName } from '@farero/roles';
import type { Draft } from '../draft.ts';
import type { Child } from '../events.ts';
import type { Delegation } from '../inputs.ts';
import { MAX_OPEN_TASKS } from '../limits.ts';
import type { PlanRole } from '../plan.ts';
import { refuse, type Reply } from '../reply.ts';
import { delegatesOf, makersOf } from '../roster.ts';
import { taskNumber, type LiveTask, type RunState } from '../state.ts';
import { pauseRun } from './stopping.ts';

export function delegate(draft: Draft, parent: LiveTask, request: Delegation): Reply {
  const allowed = delegatesOf(draft.plan, parent.role);
  const role = pickRole(allowed, request.role);
  if (role === undefined) return refuseRole(allowed);

  const makers = makersOf(role);
  const continued = request.continues?.role === role.selector ? request.continues : undefined;
  const maker = request.maker ?? continued?.maker ?? makers[0];
  if (maker !== undefined && !makers.includes(maker)) return refuseMaker(role, makers);

  const repeated = request.twins?.find((child) => isRepeat(parent, child, role, maker));
  if (repeated !== undefined) {
    draft.emit({ type: 'delegation.repeated', task: parent.id, child: repeated.task });
    return { task: repeated.task };
  }
  const refusal = checkContinuation(draft.state, request, role, maker) ?? checkTaskLimits(draft);
  if (refusal !== undefined) return refusal;

  const task = `t${draft.state.taskCount + 1}`;
  const { prompt, continues: previous } = request;
  const continues = previous && {
    task: previous.task,
    conversation: previous.conversation,
    session: previous.session,
  };
  draft.emit({
    type: 'task.created',
    task,
    role: role.selector,
    parent: parent.id,
    prompt,
    maker,
    continues,
  });
  return { task };
}

/** The closest spelling first. The text of a Claude Code plugin names an agent by its title, or as `plugin:agent`. */
const SPELLINGS: ((role: PlanRole) => string | undefined)[] = [
  ({ selector }) => selector,
  ({ selector }) => shortName(selector),
  ({ selector }) => selector.replace('/', ':'),
  ({ title }) => title,
  ({ selector, title }) => title && `${selector.slice(0, selector.indexOf('/'))}:${title}`,
];

function pickRole(allowed: PlanRole[], name: string): PlanRole | undefined {
  for (const spell of SPELLINGS) {
    const matches = allowed.filter((role) => spell(role) === name);
    if (matches.length > 0) return matches.length === 1 ? matches[0] : undefined;
  }
  return undefined;
}

function refuseRole(allowed: PlanRole[]): Reply {
  if (allowed.length === 0)
    return refuse('no-delegation', 'Your role may not delegate. Do the work yourself.');
  const names = allowed.map((role) => role.selector).join(', ');
  return refuse('unknown-role', `That is not a role you may delegate to. Choose from: ${names}.`);
}

function refuseMaker(role: PlanRole, makers: string[]): Reply {
  const accepted = makers.length === 0 ? 'Leave maker out.' : `Choose from: ${makers.join(', ')}.`;
  return refuse('unknown-maker', `${role.selector} has no chain for that maker. ${accepted}`);
}

/** Whether `child` was made in the parent's cut turn, and not yet returned again. See `LiveTask.turn`. */
function isRepeat({ turn }: LiveTask, child: Child, role: PlanRole, maker: string | undefined): boolean {
  if (turn === undefined || child.role !== role.selector || child.maker !== maker) return false;
  const number = taskNumber(child.task);
  return number > turn.after && number <= turn.cutAt && !turn.repeated.includes(child.task);
}

function checkContinuation(
  state: RunState,
  { continues }: Delegation,
  role: PlanRole,
  maker?: string,
): Reply | undefined {
  if (continues === undefined) return undefined;
  if (continues.role !== role.selector || continues.maker !== maker) {
    const owner =
      continues.maker === undefined ? continues.role : `${continues.role} with maker ${continues.maker}`;
    return refuse(
      'cannot-continue',
      `${continues.task} is a task of ${owner}. Only that role can continue it.`,
    );
  }
  const open = state.tasks.find((task) => task.conversation === continues.conversation);
  return (
    open && refuse('cannot-continue', `${open.id} is still open in that conversation. Wait for it to end.`)
  );
}

function checkTaskLimits(draft: Draft): Reply | undefined {
  const { tasks, taskCount, limits } = draft.state;
  if (taskCount >= limits.maxTasks) {
    const message = `The run reached its limit on tasks, which is ${limits.maxTasks}.`;
    pauseRun(draft, { code: 'limit', limit: 'maxTasks', message });
    return refuse('limit', `${message} It is paused.`);
  }
  if (tasks.length < MAX_OPEN_TASKS) return undefined;
  return refuse(
    'too-many-open',
    `${MAX_OPEN_TASKS} tasks are open. Wait for some to end, then delegate more.`,
  );
}
