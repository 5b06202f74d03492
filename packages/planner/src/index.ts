export { createRole, removeRole } from './choices/local-roles.ts';
export type * from './choices/choice-options.ts';
export { bindRole, resetRole, setModels, setUpPackage } from './choices/package-roles.ts';
export { describeSaved } from './choices/save.ts';
export { rollBackKeepingChoices, updateKeepingChoices } from './choices/update.ts';
export { checkClones } from './planning/clones.ts';
export { independenceFor } from './planning/independence.ts';
export { inheritAccess } from './planning/inherit-access.ts';
export { checkLimits } from './planning/limits.ts';
export {
  graphWorkflow,
  listRoles,
  listWorkflows,
  showRole,
  type WorkflowListing,
} from './planning/listings.ts';
export { makePlan, type Planned } from './planning/make-plan.ts';
export { placeholdersIn, requireObjective, type ObjectiveOptions } from './planning/objective.ts';
export type { PlanOptions } from './planning/plan-options.ts';
export { priceInPlan } from './planning/prices.ts';
export { recastPlan } from './planning/recast.ts';
export { fitResult } from './planning/result-schema.ts';
export { emptyResources, gatherResources, type RunResources } from './planning/run-resources.ts';
export { requireWorkspaceToResume, workspaceToContinue } from './planning/same-workspace.ts';
export type { Target } from './planning/templates.ts';
export { warnOfUnseenCost } from './planning/unseen-cost.ts';
