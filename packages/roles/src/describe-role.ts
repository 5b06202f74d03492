import { FareroError, groupBy, memoize } from '@farero/base';
import type { ModelChoice } from '@farero/manifest';
import type { RoleContext } from './context.ts';
import { checkDefinition, definitionOf, namesOf, undefinedRole, type Definition } from './definition.ts';
import { catalogOf, type Catalog } from './models/catalog.ts';
import { chainFrom, optionsOf } from './options.ts';
import type { RoleProblem } from './problem.ts';
import type { Level, ResolvedModel, SkippedModel } from './resolved-role.ts';
import { parseSelector } from './selector.ts';
import { bindingOf, localRoleLevel, localRoleNames, localRoleOf, modelListOf } from './settings.ts';

/** One role taken alone. In a run, independence may shorten its chain. */
export interface RoleDescription extends Definition {
  /** The file that a local role comes from. */
  definedAt?: Level;
  /** What its agent file says that has no effect here. */
  ignored?: string[];
  /** The package lets it write, and its binding does not. */
  narrowed?: true;
  available: boolean;
  /** Why it is unavailable, in a line. */
  reason?: string;
  /** For a local role that only lacks a model to run on: the available roles that are bound to it, and run on theirs. */
  worksThrough?: string[];
  problems: RoleProblem[];
  /** The list as it was written. */
  choices: readonly ModelChoice[];
  modelsFrom: Level;
  /** The available choices. */
  models: ResolvedModel[];
  skipped: SkippedModel[];
  /** The roles that it shares no model with in a run, whichever side declared it. */
  independentFrom: string[];
}

/** What is the same for every role of a context. Finding it once keeps a listing linear. */
interface Shared {
  catalog: Catalog;
  /** The local and bound roles that declare rivals. */
  withRivals: Definition[];
  /** The package roles that are bound to each local role. */
  boundTo: Map<string | undefined, string[]>;
}

const shared = new WeakMap<RoleContext, Shared>();

/** Throws a usage error if there is no such role. */
export function describeRole(context: RoleContext, selector: string): RoleDescription {
  const role = definitionOf(context, selector);
  if (role === undefined) {
    const { code, message, hint } = undefinedRole(context, selector);
    throw new FareroError('usage', code, message, { hint });
  }
  const { catalog, withRivals, boundTo } = memoize(shared, context, prepare);
  const list = modelListOf(context, selector);
  const { candidates, skipped, problem } = optionsOf(catalog, role, list);
  const faults = checkDefinition(context, selector);
  const problems = faults.concat(problem ?? []);
  const onlyLacksModels = problem !== undefined && faults.length === 0;
  const hosts = onlyLacksModels && !context.packageRoles.has(selector) ? (boundTo.get(selector) ?? []) : [];
  const worksThrough = hosts.filter((host) => describeRole(context, host).available);
  return {
    ...role,
    definedAt: localRoleLevel(context, selector),
    ignored: localRoleOf(context, role.boundTo ?? selector)?.agentFile?.ignored,
    narrowed: (role.readOnly && context.packageRoles.get(selector)?.readOnly === false) || undefined,
    available: problems.length === 0,
    reason: problems[0]?.message,
    worksThrough: worksThrough.length > 0 ? worksThrough : undefined,
    problems,
    choices: list.choices,
    modelsFrom: candidates[0]?.level ?? list.level,
    models: chainFrom(role, candidates).map(({ model }) => model),
    skipped,
    independentFrom: [
      ...new Set([
        ...role.independentFrom,
        ...declaredAgainst(context, selector),
        ...declaredInSettings(withRivals, role),
      ]),
    ],
  };
}

function prepare(context: RoleContext): Shared {
  const bound = Object.keys({ ...context.user.bindings, ...context.project.bindings });
  const withRivals = [...localRoleNames(context), ...bound]
    .flatMap((selector) => definitionOf(context, selector) ?? [])
    .filter(({ independentFrom }) => independentFrom.length > 0);
  const boundTo = groupBy(
    bound.filter((selector) => context.packageRoles.has(selector)),
    (selector) => bindingOf(context, selector)?.to,
  );
  return { catalog: catalogOf(context.providers), withRivals, boundTo };
}

function declaredInSettings(withRivals: Definition[], role: Definition): string[] {
  return withRivals
    .filter(
      ({ selector, independentFrom }) =>
        selector !== role.selector && independentFrom.some((rival) => namesOf(role).includes(rival)),
    )
    .map(({ selector }) => selector);
}

function declaredAgainst(context: RoleContext, selector: string): string[] {
  const { package: name, role } = parseSelector(selector);
  if (name === undefined) return [];
  return [...context.packageRoles]
    .filter(
      ([other, { requires }]) =>
        parseSelector(other).package === name && requires.independentFrom.includes(role),
    )
    .map(([other]) => other);
}
