import path from 'node:path';
import { FareroError, quote } from '@farero/base';
import { hasOwnClone, SEVERITIES, type Plan, type Requirements } from '@farero/workflows';
import type { Workflow } from '../catalog/templates.ts';
import { requireSelector } from '../roles/role-context.ts';
import type { PlanOptions } from './plan-options.ts';
import { readResultSchema } from './result-schema.ts';

export async function resolveRequirements(
  cwd: string,
  workflow: Workflow,
  { requireRoles = [], checks = [], resultSchema, failOn }: PlanOptions,
): Promise<Requirements> {
  if (failOn !== undefined && !SEVERITIES.includes(failOn)) {
    throw new FareroError('usage', 'bad-value', `${quote(failOn)} is no severity to fail on.`, {
      hint: `Choose from: ${SEVERITIES.join(', ')}.`,
    });
  }
  const reviewLast = membersNamed(workflow, workflow.reviewLast);
  return {
    roles: requiredRoles(workflow, requireRoles),
    reviewLast: reviewLast.length > 0 ? reviewLast : undefined,
    failOn,
    checks: checks.map((command) => requireNonEmptyCommand('--check', command)),
    resultSchema:
      resultSchema === undefined ? undefined : await readResultSchema(path.resolve(cwd, resultSchema)),
  };
}

/** The members that must report: those that the template requires, and those that `--require-role` adds. */
export function requiredRoles(workflow: Workflow, added: string[] = []): string[] {
  return membersNamed(workflow, [...workflow.requireRoles, ...workflow.reviewLast, ...added]);
}

function membersNamed({ selectors }: Workflow, names: string[]): string[] {
  const named = names.flatMap((name) => (name === 'all' ? selectors : requireSelector(name, selectors)));
  return selectors.slice(1).filter((selector) => named.includes(selector));
}

/** Refuses a `reviewLast` that would hold without a review of the run's work. */
export function checkReviewLast(plan: Plan, { reviewLast }: Workflow): void {
  const refuse = (message: string, hint: string): never => {
    throw new FareroError('refused', 'unreviewable', message, { hint });
  };
  const root = plan.roles[0].selector;
  if (reviewLast.includes(root))
    refuse(
      `reviewLast of ${plan.workflow} names the root, ${root}.`,
      'Name a member, which the root can delegate to.',
    );
  const apart = plan.requirements.reviewLast && plan.roles.find((role) => hasOwnClone(plan, role));
  if (apart) {
    refuse(
      `${apart.selector} writes in clones of its own, which the last review of ${plan.workflow} would not see.`,
      'Use a writer that is neither concurrent nor a fanout role.',
    );
  }
}

/** An empty command, as from an unset shell variable, would be a check that always passes. */
export function requireNonEmptyCommand(flag: string, command: string): string {
  if (command.trim() !== '') return command;
  throw new FareroError('usage', 'bad-value', `${flag} is empty.`, {
    hint: `Give it a shell command in quotes, as in ${flag} "npm test".`,
  });
}
