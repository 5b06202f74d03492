import { ENGINE_TOOLS } from '@farero/agents';
import { pageWithin, roomBeside } from '@farero/base';
import { ToolRefusal } from '@farero/plugins';
import { hashText, type TaskRow } from '@farero/store';
import {
  delegatesOf,
  findTask,
  makersOf,
  ROOT_TASK,
  type Caller,
  type Delegation,
  type Plan,
  type PlanRole,
} from '@farero/workflows';
import { REPORT_PAGE, reportOf } from '../prompts/reports.ts';
import { callerOf, defineRunTool, submit, type Call } from './tool.ts';

const MAX_IDS_LISTED = 20;

export function mayDelegate(plan: Plan, role: PlanRole): boolean {
  return delegatesOf(plan, role.selector).length > 0;
}

export const listRoles = defineRunTool({
  ...ENGINE_TOOLS.list_roles,
  offeredTo: mayDelegate,
  run: ({ host, caller }) => ({
    roles: delegatesOf(host.run.plan, caller.role.selector).map((role) => {
      const { selector, title, description, readOnly, concurrent, fanout } = role;
      return {
        role: selector,
        title,
        description,
        readOnly,
        concurrent,
        panel: fanout && { makers: makersOf(role) },
      };
    }),
  }),
});

export const delegateTask = defineRunTool({
  ...ENGINE_TOOLS.delegate_task,
  offeredTo: mayDelegate,
  run: async (call, input) => {
    const prompt = hashText(input.prompt);
    const request: Delegation & Caller = {
      type: 'delegate',
      role: input.role,
      maker: input.maker,
      prompt: prompt.ref,
      twins: twinsOf(call, prompt.ref.digest),
      continues: input.continue === undefined ? undefined : continuationOf(call, input.continue),
      ...callerOf(call),
    };
    return { task: (await submit(call, request, [prompt])).task };
  },
});

export const readReport = defineRunTool({
  ...ENGINE_TOOLS.read_report,
  offeredTo: mayDelegate,
  run: (call, { task, offset: from = 0, max_chars: size = REPORT_PAGE }) => {
    const report = earlierReport(call, task) ?? reportOf(call.host.run, endedChild(call, task));
    if (from > report.length) throw new ToolRefusal(`The offset must be from 0 to ${report.length}.`);
    return { task, length: report.length, ...pageWithin(report, from, size, roomBeside({ task })) };
  },
});

export const cancelTask = defineRunTool({
  ...ENGINE_TOOLS.cancel_task,
  offeredTo: mayDelegate,
  run: async (call, { task }) => {
    await submit(call, { type: 'cancelTask', ...callerOf(call), child: task });
    return { task, status: 'cancelled' };
  },
});

/** The caller's earlier delegations with the same prompt. The rules use them to spot a turn that is repeated after a crash. */
function twinsOf({ host: { run }, caller }: Call, digest: string): Delegation['twins'] {
  const turn = findTask(run.state, caller.task)?.turn;
  // Only a turn that was cut off can repeat itself, and reading every child at each delegation would be quadratic.
  if (turn === undefined || turn.cutAt === turn.after) return [];
  return run.tasks
    .childrenWithPrompt(caller.task, digest)
    .map(({ id, role, maker }) => ({ task: id, role, maker }));
}

function continuationOf(call: Call, id: string): Delegation['continues'] {
  const { role, maker, conversation } = endedChild(call, id);
  return { task: id, role, maker, conversation, session: call.host.run.tasks.lastSession(id) };
}

/** The root of a follow-up reads the reports of earlier runs as `RUN/TASK`. */
function earlierReport({ host, caller }: Call, name: string): string | undefined {
  const [id, task = ''] = name.split('/');
  const run = caller.task === ROOT_TASK ? host.run.earlier.find((other) => other.id === id) : undefined;
  const row = run?.tasks.get(task);
  return run && row && reportOf(run, row);
}

function endedChild({ host: { run }, caller }: Call, id: string): TaskRow {
  const task = run.tasks.get(id);
  if (task?.parent === caller.task && task.endedSeq !== undefined) return task;
  const ended = run.tasks.lastEnded({ parent: caller.task, after: 0 }, MAX_IDS_LISTED);
  const ids = ended.map((child) => child.id).join(', ') || 'none';
  throw new ToolRefusal(`That is not a finished task of yours. Your latest finished tasks: ${ids}.`);
}
