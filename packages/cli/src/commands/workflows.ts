import type { PlanFlags } from '../arguments/flags.ts';
import type { Outcome } from '../outcome.ts';
import { paragraph } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { warning } from '../views/diagnostics.ts';
import { planView } from '../views/plan.ts';
import { graphMarkdown, workflowList } from '../views/workflows.ts';
import { planOptionsOf } from './plan-options.ts';
import { withFarero } from './with-farero.ts';

export async function plan(workflow: string, text: string | undefined, flags: PlanFlags): Promise<Outcome> {
  const planning = await planOptionsOf(text, flags);
  const onWarning = (message: string): void => void stderr.print([warning(message)]);
  return withFarero(async ({ workflows }) => {
    const plan = await workflows.plan(workflow, { ...planning, onWarning });
    return { fields: { plan }, stdout: planView(plan) };
  });
}

export function list(): Promise<Outcome> {
  return withFarero(async (farero) => {
    const workflows = await farero.workflows.list();
    return { fields: { workflows }, ...workflowList(workflows) };
  });
}

export function graph(workflow: string, { from }: { from?: string }): Promise<Outcome> {
  return withFarero(async ({ workflows }) => {
    const graph = await workflows.graph(workflow, { from });
    const mermaid = graphMarkdown(graph);
    return { fields: { mermaid, graph }, stdout: [paragraph(mermaid)] };
  });
}
