import { FareroError } from '@farero/base';
import type { ModelChoice } from '@farero/manifest';
import type { RoleContext } from './context.ts';
import { checkDefinition, definitionOf, namesOf, undefinedRole, type Definition } from './definition.ts';
import { catalogOf } from './models/catalog.ts';
import { optionsOf } from './options.ts';
import type { RoleProblem } from './problem.ts';
import type { Level, ResolvedModel, SkippedModel } from './resolved-role.ts';
import { parseSelector } from './selector.ts';
import { localRoleLevel, localRoleNames, modelListOf } from './settings.ts';

/** One role taken alone. In a run, independence may shorten its chain. */
export interface RoleDescription extends Definition {
  /** The file that a local role comes from. */
  definedAt?: Level;
  available: boolean;
  /** Why it is unavailable, in a line. */
  reason?: string;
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

/** Throws a usage error if there is no such role. */
export function describeRole(context: RoleContext, selector: string): RoleDescription {
  const role = definitionOf(context, selector);
  if (role === undefined) {
    const { code, message, hint } = undefinedRole(context, selector);
    throw new FareroError('usage', code, message, { hint });
  }
  const list = modelListOf(context, selector);
  const { candidates, skipped, problem } = optionsOf(catalogOf(context.providers), role, list);
  const problems = checkDefinition(context, selector).concat(problem ?? []);
  return {
    ...role,
    definedAt: localRoleLevel(context, selector),
    available: problems.length === 0,
    reason: problems[0]?.message,
    problems,
    choices: list.choices,
    modelsFrom: list.level,
    models: candidates.map(({ model }) => model),
    skipped,
    independentFrom: [
      ...new Set([
        ...role.independentFrom,
        ...declaredAgainst(context, selector),
        ...declaredInSettings(context, role),
      ]),
    ],
  };
}

function declaredInSettings(context: RoleContext, role: Definition): string[] {
  const bound = Object.keys({ ...context.user.bindings, ...context.project.bindings });
  return [...localRoleNames(context), ...bound].filter(
    (other) =>
      other !== role.selector &&
      definitionOf(context, other)?.independentFrom.some((rival) => namesOf(role).includes(rival)),
  );
}

function declaredAgainst(context: RoleContext, selector: string): string[] {
  const { package: name, role } = parseSelector(selector);
  return [...context.packageRoles]
    .filter(
      ([other, { requires }]) =>
        parseSelector(other).package === name && requires.independentFrom.includes(role),
    )
    .map(([other]) => other);
}
