import { pageOf } from '@farero/base';
import {
  listPlan,
  listRole,
  openQuestions,
  type FrontEnd,
  type Plan,
  type PlanFact,
  type RunView,
  type TaskView,
} from '@farero/sdk';

const MAX_DOCUMENT_LENGTH = 200_000;
const MAX_ENTRY_LENGTH = 20_000;

export type TaskOutline = Pick<TaskView, 'id' | 'role' | 'parent' | 'status' | 'startedAt' | 'endedAt'> & {
  model?: string;
};

/** A run without its long texts. */
export type RunOutline = Omit<RunView, 'tasks' | 'report' | 'plan' | 'commands'> & {
  tasks: TaskOutline[];
  openQuestions: RunView['questions'];
  /** When anything last happened, in milliseconds since 1970. */
  lastEventAt?: number;
};

export type TaskDetail = Omit<TaskView, 'report'> & { reportHtml?: string };

/** A plan with its listing, which the page cannot make because that code needs Node. */
export type PlanOutline = Omit<Plan, 'roles'> & {
  facts: PlanFact[];
  roles: (Plan['roles'][number] & { facts: PlanFact[] })[];
};

export function outlinePlan(plan: Plan): PlanOutline {
  const roles = plan.roles.map((role) => ({ ...role, facts: listRole(role) }));
  return { ...plan, objective: truncate(plan.objective), facts: listPlan(plan), roles };
}

export function outlineOf(view: RunView, lastEventAt: number | undefined): RunOutline {
  const { tasks, report, plan, commands, ...run } = view;
  return {
    ...run,
    lastEventAt,
    openQuestions: openQuestions(view),
    tasks: tasks.map(({ id, role, parent, status, startedAt, endedAt, attempts }) => {
      return { id, role, parent, status, startedAt, endedAt, model: attempts.at(-1)?.model };
    }),
  };
}

export async function detailOf(farero: FrontEnd, { report, prompt, ...task }: TaskView): Promise<TaskDetail> {
  return {
    ...task,
    prompt: truncate(prompt),
    reportHtml: report && (await farero.renderMarkdown(truncate(report))),
  };
}

export function truncateEntry<Entry extends object>(entry: Entry): Entry {
  if (!('text' in entry) || typeof entry.text !== 'string') return entry;
  return { ...entry, text: truncate(entry.text, MAX_ENTRY_LENGTH) };
}

function truncate(whole: string, maxLength = MAX_DOCUMENT_LENGTH): string {
  const { text, nextOffset } = pageOf(whole, 0, maxLength);
  return nextOffset === undefined ? text : `${text}\n\n[Cut here. For all of it: farero runs export]`;
}
