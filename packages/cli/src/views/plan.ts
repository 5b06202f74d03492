import { pageOf, plural } from '@farero/base';
import {
  describeModels,
  listPlan,
  listRole,
  type Plan,
  type PlanFact,
  type RoleDescription,
} from '@farero/sdk';
import { blank, bold, dim, facts, line, quotation, type Block, type Text } from '../output/blocks.ts';

const MAX_OBJECTIVE_LENGTH = 4000;

export function planView(plan: Plan): Block[] {
  return [
    line(bold('Plan'), dim(' (nothing was started)')),
    facts(factRows(listPlan(plan)), 2),
    ...objectiveView(plan),
    ...plan.roles.flatMap((role, index) => [
      blank,
      line(bold(role.selector), dim(index === 0 ? ' (root)' : '')),
      facts(factRows(listRole(role)), 2),
    ]),
  ];
}

export function factRows(listed: PlanFact[]): [string, Text][] {
  return listed.map(({ label, value, suffix }) => [label, [value, dim(suffix)]]);
}

export function modelChain(role: Plan['roles'][number] | RoleDescription): Text {
  return describeModels(role) || dim('none available');
}

export function objectiveView({ objective }: Plan): Block[] {
  const { text } = pageOf(objective, 0, MAX_OBJECTIVE_LENGTH);
  const more = objective.length - text.length;
  return [
    ...quotation('Objective', text),
    ...(more > 0 ? [line(dim(`  … and ${plural(more, 'more character')}, which --json gives`))] : []),
  ];
}
