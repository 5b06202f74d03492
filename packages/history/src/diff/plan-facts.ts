import { parseSelector } from '@farero/roles';
import type { Limits, Plan, PlanRole } from '@farero/workflows';
import { comparedFacts } from '../plan/fact.ts';
import { planEntries } from '../plan/list-plan.ts';
import { roleEntries } from '../plan/list-role.ts';
import { factsOf, type Fact } from './fact.ts';

/** What a run was given. `other` is the plan that it will be compared with. */
export function planFacts(plan: Plan, limits: Limits, other: Plan): Fact[] {
  return [
    ...comparedFacts(planEntries({ ...plan, limits })),
    { section: 'objective', subject: 'objective', value: plan.objective, isText: true },
    ...factsOf('roles', { roles: plan.roles.map((role) => role.selector).join(', ') }),
    ...plan.roles.flatMap((role) => roleFacts(role, plan, other)),
  ];
}

function roleFacts(role: PlanRole, plan: Plan, other: Plan): Fact[] {
  const { selector } = role;
  const facts = comparedFacts(roleEntries(role));
  // A role that only this run has already shows in the list of roles, so only its models are added.
  if (!other.roles.some((one) => one.selector === selector))
    return facts.filter(({ section }) => section === 'models');
  const owner = parseSelector(selector).package;
  const [ours, theirs] = [plan, other].map(({ packages }) => packages.find(({ name }) => name === owner));
  // If the package's revision is the same, only a binding or a local role can have changed the instructions.
  const section = ours?.revision === theirs?.revision ? 'roles' : 'revision';
  return [{ section, subject: `${selector} instructions`, value: role.instructions, isText: true }, ...facts];
}
