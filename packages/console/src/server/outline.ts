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

const LONGEST_DOCUMENT = 200_000;
const LONGEST_ENTRY = 20_000;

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
  return { ...plan, objective: cut(plan.objective), facts: listPlan(plan), roles };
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
  return { ...task, prompt: cut(prompt), reportHtml: report && (await farero.renderMarkdown(cut(report))) };
}

export function cutEntry<Entry extends object>(entry: Entry): Entry {
  if (!('text' in entry) || typeof entry.text !== 'string') return entry;
  return { ...entry, text: cut(entry.text, LONGEST_ENTRY) };
}

function cut(whole: string, longest = LONGEST_DOCUMENT): string {
  const { text, nextOffset } = pageOf(whole, 0, longest);
  return nextOffset === undefined ? text : `${text}\n\n[Cut here. For all of it: farero runs export]`;
}
