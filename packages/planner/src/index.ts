export { createRole, removeRole } from './choices/local-roles.ts';
export type * from './choices/choice-options.ts';
export { bindRole, resetRole, setModels, setUpPackage } from './choices/package-roles.ts';
export { describeSaved } from './choices/save.ts';
export { rollBackKeepingChoices, updateKeepingChoices } from './choices/update.ts';
export { checkClones } from './plan/clones.ts';
export { independenceFor } from './roles/independence.ts';
export { inheritAccess } from './stored-plan/inherit-access.ts';
export { checkLimits } from './plan/limits.ts';
export {
  graphWorkflow,
  listRoles,
  listWorkflows,
  showRole,
  type WorkflowListing,
} from './catalog/listings.ts';
export { makePlan, type Planned } from './plan/make-plan.ts';
export { placeholdersIn, requireObjective, type ObjectiveOptions } from './plan/objective.ts';
export type { PlanOptions } from './plan/plan-options.ts';
export { priceInPlan } from './prices/prices.ts';
export { recastPlan } from './stored-plan/replace-models.ts';
export { fitResult } from './plan/result-schema.ts';
export { emptyResources, gatherResources, type RunResources } from './stored-plan/run-resources.ts';
export { requireWorkspaceToResume, workspaceToContinue } from './stored-plan/same-workspace.ts';
export type { Target } from './catalog/templates.ts';
export { warnOfUnseenCost } from './prices/unmetered.ts';
