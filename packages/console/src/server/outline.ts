import { pageOf } from '@farero/base';
import {
  countWords,
  hasWriter,
  isFinishedReview,
  listPlan,
  listRole,
  openQuestions,
  stands,
  summarizeForPage,
  type CheckRound,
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
export type RunOutline = Omit<RunView, 'tasks' | 'report' | 'plan' | 'commands' | 'findings'> & {
  tasks: TaskOutline[];
  openQuestions: RunView['questions'];
  /** When anything last happened, in milliseconds since 1970. */
  lastEventAt?: number;
  checkRound: CheckRound;
  plan: Pick<Plan, 'continues' | 'repeats' | 'fixes' | 'workspace' | 'worktree' | 'engine'> & {
    pullRequest?: string;
    hasWriter: boolean;
    /** The first is the root. */
    roles: Pick<Plan['roles'][number], 'selector' | 'models'>[];
  };
  /** Absent if the run has no tools for findings. */
  findings?: { standing: number; words: string; isFinished: boolean };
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

export function outlineOf({ runs }: FrontEnd, view: RunView): RunOutline {
  const { tasks, report, plan, commands, findings, ...run } = view;
  const { continues, repeats, fixes, workspace, worktree, engine } = plan;
  return {
    ...run,
    summary: summarizeForPage(view),
    lastEventAt: runs.lastEventAt(view.id),
    checkRound: runs.checkRound(view),
    plan: {
      ...{ continues, repeats, fixes, workspace, worktree, engine },
      pullRequest: plan.pullRequest?.url,
      hasWriter: hasWriter(plan),
      roles: plan.roles.map(({ selector, models }) => ({ selector, models })),
    },
    findings: plan.findings && {
      standing: findings.filter(stands).length,
      words: countWords(findings),
      isFinished: isFinishedReview(view),
    },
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
  return nextOffset === undefined ? text : `${text}\n\n[Cut here. The run's export has all of it.]`;
}
