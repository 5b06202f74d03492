import * as z from 'zod';
import { MAX_PAGE_CHARS } from '../../engine-tools.ts';
import { ToolError } from './tool-client.ts';
import type { Turn } from './turn.ts';

const OPEN = new Set(['queued', 'running', 'waiting']);

const roleList = z.object({
  roles: z.array(z.object({ role: z.string(), panel: z.object({ makers: z.array(z.string()) }).nullish() })),
});
const jsonPart = z.object({ json: z.string(), nextJsonOffset: z.number().optional() });
const started = z.object({ task: z.string() });
const reportPage = z.object({ text: z.string(), nextOffset: z.number().nullish() });
const delegation = z.object({
  task: z.string(),
  role: z.string(),
  status: z.string(),
  report: z.string().nullish(),
  nextOffset: z.number().nullish(),
  error: z.object({ message: z.string() }).nullish(),
});
const delegationPage = z.object({ delegations: z.array(delegation), nextOffset: z.number().nullish() });
type Delegation = z.infer<typeof delegation>;

/** A job given to a role: its task, or why the engine would not start one. */
export type Assignment = { role: string; maker?: string } & ({ task: string } | { refusal: string });

/** How a job ended. `problem` completes a sentence that starts with the role. */
export type Outcome = { role: string; maker?: string } & ({ report: string } | { problem: string });

/** Gives `prompt` to each role that the caller may delegate to, and to each maker of a fanout role. */
export async function delegateToAll(turn: Turn, prompt: string): Promise<Assignment[]> {
  if (!(await turn.hasTool('list_roles'))) return [];
  const assignments: Assignment[] = [];
  for (const { role, panel } of roleList.parse(await listRoles(turn)).roles) {
    for (const maker of panel?.makers ?? [undefined]) {
      try {
        const { task } = started.parse(await turn.callTool('delegate_task', { role, maker, prompt }));
        assignments.push({ role, maker, task });
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        assignments.push({ role, maker, refusal: error.message });
      }
    }
  }
  return assignments;
}

/** Joins the parts in which the engine sends a long list. */
async function listRoles(turn: Turn): Promise<unknown> {
  const first = await turn.callTool('list_roles', {});
  const part = jsonPart.safeParse(first).data;
  if (part === undefined) return first;
  let { json, nextJsonOffset } = part;
  while (nextJsonOffset !== undefined) {
    const next = jsonPart.parse(await turn.callTool('list_roles', { json_offset: nextJsonOffset }));
    json += next.json;
    ({ nextJsonOffset } = next);
  }
  return JSON.parse(json);
}

export async function awaitAssignments(turn: Turn, assignments: Assignment[]): Promise<Outcome[]> {
  if (assignments.length === 0) return [];
  const ended = await awaitTasks(turn);
  return assignments.map(({ role, maker, ...job }) => {
    if ('refusal' in job) return { role, maker, problem: `was not started: ${job.refusal}` };
    return { role, maker, ...(ended.get(job.task) ?? { problem: 'is not among the tasks that ended.' }) };
  });
}

/** Waits for every open task, then gives the outcome of each task that the caller ever delegated, by id. */
export async function awaitTasks(turn: Turn): Promise<Map<string, Outcome>> {
  let waiting = true;
  while (waiting) {
    const { delegations } = delegationPage.parse(await turn.callTool('list_delegations', { wait: true }));
    waiting = delegations.some(({ status }) => OPEN.has(status));
  }
  // Without `all`, the list omits tasks whose reports came in a prompt, as they do after a resume.
  const outcomes = new Map<string, Outcome>();
  let page: { offset?: number } | undefined = {};
  while (page !== undefined) {
    const listed = await turn.callTool('list_delegations', { all: true, ...page });
    const { delegations, nextOffset } = delegationPage.parse(listed);
    for (const ended of delegations) outcomes.set(ended.task, await outcomeOf(turn, ended));
    page = typeof nextOffset === 'number' ? { offset: nextOffset } : undefined;
  }
  return outcomes;
}

async function outcomeOf(turn: Turn, ended: Delegation): Promise<Outcome> {
  const { task, role, status, error } = ended;
  if (status === 'cancelled') return { role, problem: 'was cancelled.' };
  if (status !== 'completed')
    return { role, problem: `failed: ${error?.message ?? ended.report ?? 'no reason given.'}` };

  let report = ended.report ?? '';
  let offset = ended.nextOffset;
  while (typeof offset === 'number') {
    const page = reportPage.parse(
      await turn.callTool('read_report', { task, offset, max_chars: MAX_PAGE_CHARS }),
    );
    report += page.text;
    offset = page.nextOffset;
  }
  return { role, report };
}

export function describeOutcomes(outcomes: Outcome[]): string {
  return outcomes
    .map((outcome) =>
      'report' in outcome
        ? `${nameOf(outcome)} reported:\n\n${blockQuote(outcome.report)}`
        : `${nameOf(outcome)} ${outcome.problem}`,
    )
    .join('\n\n');
}

/** `package/role`, followed by the maker for a fanout role. */
export function nameOf({ role, maker }: Outcome): string {
  return maker === undefined ? role : `${role} (${maker})`;
}

export function blockQuote(text: string): string {
  return text
    .trimEnd()
    .split('\n')
    .map((line) => `> ${line}`.trimEnd())
    .join('\n');
}
