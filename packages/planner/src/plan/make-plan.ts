import { checkHosts, engineVersion, type FareroError } from '@farero/base';
import { resolveConfig, type GuidePackage } from '@farero/plugins';
import { BUILT_IN_PROVIDERS, needsBrowser, requireBrowser } from '@farero/providers';
import { independenceOf } from '@farero/roles';
import {
  keepOutOfEngineHome,
  keepOutOfOtherRepositories,
  keepOutOfUserHome,
  openCommit,
  probeSandbox,
  realPathOf,
  UserEnvironment,
} from '@farero/sandbox';
import {
  grantsOf,
  loadSettings,
  loadSettingsAt,
  sandboxMode,
  type Engine,
  type Settings,
} from '@farero/store';
import { hasWriter, type Plan, type PlanPackage } from '@farero/workflows';
import type { ProjectPlace } from '../catalog/agent-files.ts';
import { findWorkflow, type Target } from '../catalog/templates.ts';
import { findMissingRoles } from '../choices/missing-roles.ts';
import { warnOfMisspeltChoices } from '../choices/misspelt-choices.ts';
import { pinPrices, warnOfUnusedPrices } from '../prices/prices.ts';
import { unmeteredProviders, warnOfUnseenCost } from '../prices/unmetered.ts';
import { assignModels } from '../roles/assign-models.ts';
import { refuseUnmetCommands } from '../roles/required-commands.ts';
import { providersUsedBy, refuseProblems } from '../roles/role-context.ts';
import type { RunResources } from '../stored-plan/run-resources.ts';
import { chooseEnforcement, plannedAccess, warnOfMissingFolders } from './access.ts';
import { checkClones } from './clones.ts';
import { checkLabels } from './labels.ts';
import { resolveLimits } from './limits.ts';
import { findMissingChange } from './needs-change.ts';
import { composeObjective } from './objective.ts';
import type { PlanOptions } from './plan-options.ts';
import { checkReviewLast, requireNonEmptyCommand, resolveRequirements } from './requirements.ts';
import { pinRules } from './rules.ts';
import { inspectInput, resolveInput } from './run-input.ts';
import { withSavedCommands } from './saved-commands.ts';
import { planServers } from './servers.ts';
import { readSimulation } from './simulation.ts';

export interface Planned {
  plan: Plan;
  resources: RunResources;
  /** Why the plan can be shown, but must not be started. */
  missingChange?: FareroError;
}

/** Overrides the engine's working folder and its settings. */
interface PlanLocation {
  folder: string;
  /** By default, those that apply in `folder`. */
  settings?: Settings;
}

/** Makes every choice that a run depends on. The objective may still be incomplete: see `requireObjective`. */
export async function makePlan(
  engine: Engine,
  target: Target,
  options: PlanOptions,
  place?: PlanLocation,
): Promise<Planned> {
  const warn = options.onWarning ?? (() => undefined);
  const allowHosts = checkHosts(options.allowHosts);
  const labels = checkLabels(options.labels);
  const folder = place?.folder ?? engine.cwd;
  const input = await resolveInput(folder, options, warn);
  const commit = input.projectRef === undefined ? undefined : await openCommit(folder, input.projectRef);
  const project = { home: engine.home, folder, commit };
  const saved = place?.settings ?? (await readSettings(project));
  // With `place`, the ref is an earlier run's, and the person has not given it.
  if (place === undefined && options.projectRef !== undefined && saved.projectFile === undefined)
    warn(`There is no farero.json at ${options.projectRef}, so no project file applies.`);
  // On Temporal each worker checks its own keys and sandbox.
  const isRemote = options.engine === 'temporal';
  // The probe is the slowest step, so it starts first. `chooseEnforcement` takes its result.
  if (!isRemote && sandboxMode(saved, options.sandbox, false) !== 'off') void probeSandbox();
  const limits = resolveLimits(saved, options.limits, warn);
  const workflow = await findWorkflow(engine, saved, target, options, project);
  const { settings } = workflow;
  // Ignoring a mistyped binding would run the package without the team's own rules.
  refuseProblems(findMissingRoles(workflow.packages, settings));
  warnOfMisspeltChoices(engine, settings, workflow, warn);
  const inUse = [...new Set([...workflow.packages, ...workflow.plugins])];
  const packages = inUse.map((pinned) => ({ pinned, config: resolveConfig(pinned, settings) }));
  const origin = packages.find(({ pinned }) => pinned === workflow.packages[0]);
  if (!isRemote) refuseUnmetCommands(engine, settings, workflow, options.readOnly);
  const simulate = options.simulate
    ? await readSimulation(engine.cwd, options.simulate, workflow.selectors, warn)
    : undefined;
  const requirements = await resolveRequirements(engine.cwd, workflow, options);

  const { roles, offers } = await assignModels(engine, settings, workflow, options);
  for (const { problem } of offers) if (problem) warn(`${problem.message} ${problem.hint}`);
  const onlyBuiltIn = providersUsedBy(roles).every((name) => BUILT_IN_PROVIDERS.includes(name));
  const mode = sandboxMode(settings, options.sandbox, onlyBuiltIn);
  const user = new UserEnvironment(realPathOf(folder));
  const [enforcement, { workspace, missingBase, warnings }, prices] = await Promise.all([
    isRemote && mode !== 'off' ? ('os' as const) : chooseEnforcement(mode, warn),
    inspectInput(folder, input, user),
    // The table of prices loads while the probe and git run.
    pinPrices(roles, settings, warn),
  ]);
  if (place === undefined) keepOutOfEngineHome(engine.home, workspace);
  keepOutOfUserHome(workspace);
  const grants = grantsOf(settings.user);
  if (enforcement === 'os' && !isRemote)
    await keepOutOfOtherRepositories(workspace, { ...grants, user, hidden: [engine.home.folder] });
  if (!(workflow.template.needsChange && missingBase)) warnings.forEach((warning) => warn(warning));

  const planRoles = roles.map((role) => ({
    ...role,
    enforcement,
    servers: planServers(role, inUse, settings.user),
  })) as Plan['roles'];
  const writes = hasWriter({ roles: planRoles });
  // The checkout does not hold a named commit's files, so no writer can work there.
  const needsClone = workflow.worktree === true || (workspace.head !== undefined && writes);
  // A form sends `false` for a box that was left alone, which must not undo that.
  const worktree = needsClone || (options.worktree ?? (isRemote && writes));
  const rules = await pinRules(workspace, input.projectRef, warn);
  const asked: Plan = {
    workflow: workflow.name,
    revision: origin?.pinned.digest ?? null,
    config: origin?.config ?? {},
    packages: packages.map((pack) => toPlanPackage(pack, workflow.plugins.includes(pack.pinned))),
    template: workflow.template,
    objective: composeObjective(workflow.template, options).text,
    labels,
    workspace,
    pullRequest: input.pullRequest,
    projectFile: settings.projectFile,
    projectRef: input.projectRef && rules?.commit,
    rules,
    limits,
    prices,
    unmetered: unmeteredProviders(roles, offers),
    roles: planRoles,
    ...plannedAccess(settings.user, planRoles, allowHosts),
    allowAll: options.allowAll ?? false,
    independence: independenceOf(settings),
    worktree,
    setup: options.setup === undefined ? undefined : requireNonEmptyCommand('--setup', options.setup),
    unattended: options.unattended ?? false,
    findings:
      [workflow.findings, options.findings, requirements.failOn, requirements.reviewLast].some(Boolean) ||
      undefined,
    requirements,
    simulate,
    engine: isRemote ? 'temporal' : undefined,
    engineVersion,
  };
  const plan = withSavedCommands(asked, settings, warn);
  const providers = new Map(offers.flatMap(({ name, provider }) => (provider ? [[name, provider]] : [])));
  const browser = needsBrowser(plan) && !isRemote ? requireBrowser(engine.home, settings.user) : undefined;
  const resources = { packages, providers, browser, grants, user };
  if (!isRemote) warnOfMissingFolders(grants, warn);
  checkClones(plan);
  checkReviewLast(plan, workflow);
  warnOfUnusedPrices(settings, offers, warn);
  const maxCost = options.limits?.maxCost ?? settings.user.limits?.maxCost;
  warnOfUnseenCost(plan, resources, { ...options.limits, maxCost }, warn);
  return { plan, resources, missingChange: await findMissingChange(plan, missingBase) };
}

function readSettings({ home, folder, commit }: ProjectPlace): Promise<Settings> {
  return commit ? loadSettingsAt(home, folder, commit) : loadSettings(home, folder);
}

function toPlanPackage({ pinned, config }: GuidePackage, isAdded: boolean): PlanPackage {
  const { name, version, digest, source, skillSourceCommit } = pinned;
  return {
    name,
    version,
    revision: digest,
    source,
    skillSourceCommit,
    config,
    instructions: pinned.package.instructions,
    added: isAdded || undefined,
  };
}
