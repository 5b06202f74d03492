import { shortName, type Graph, type WorkflowListing } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { bold, facts, line, spaced, yellow, type Block } from '../output/blocks.ts';

export function workflowList(workflows: WorkflowListing[]): Outcome {
  return { stdout: spaced(workflows.map(workflowView)) };
}

function workflowView(workflow: WorkflowListing): Block[] {
  const { name, title, description, roles, requiredRoles, status, reason, hint } = workflow;
  return [
    line(bold(name), status === 'available' ? '' : yellow(' unavailable')),
    facts(
      [
        ['About', description ?? title],
        ['Roles', roles.map(shortName).join(', ')],
        ['Required', requiredRoles?.map(shortName).join(', ')],
        ['Reason', reason],
        ['Next', hint],
      ],
      2,
    ),
  ];
}

export function graphMarkdown({ delegation, run, task }: Graph): string {
  return Object.entries({ Delegation: delegation, 'Run machine': run, 'Task machine': task })
    .map(([title, diagram]) => `## ${title}\n\n\`\`\`mermaid\n${diagram}\n\`\`\`\n`)
    .join('\n');
}
