import type { ModelChoice } from '@farero/manifest';
import type { RoleContext } from './context.ts';
import { checkDefinition, definitionOf, undefinedRole, type Definition } from './definition.ts';
import { checkRoot, mayDelegate } from './delegation.ts';
import { assign } from './independence/assign.ts';
import { growChains } from './independence/chains.ts';
import { seatAll } from './independence/seat.ts';
import { checkRoleCount } from './limits.ts';
import { catalogOf } from './models/catalog.ts';
import { chainFrom, noProvider, optionsOf } from './options.ts';
import { refuse, type Outcome } from './problem.ts';
import type { ResolvedRole } from './resolved-role.ts';
import { unknownRole } from './selector.ts';
import { independenceOf, modelListOf } from './settings.ts';

export interface RoleRequest {
  /** The roles of the run. The first is the root. */
  selectors: readonly string[];
  /** The `--model` flag, by selector. */
  models?: ReadonlyMap<string, readonly ModelChoice[]>;
  /** Makes every role read-only. */
  readOnly?: boolean;
  /** Who is independent of whom, by selector, as a stored plan has it. It replaces what the roles declare. */
  rivals?: ReadonlyMap<string, string[]>;
}

export type Resolution = Outcome<{ roles: ResolvedRole[] }>;

/** Makes every choice for the roles of one run, or says what stands in the way. */
export function resolveRoles(context: RoleContext, request: RoleRequest): Resolution {
  const defined = defineAll(context, request);
  if (!defined.ok) return defined;
  const { roles } = defined;

  const problems = [
    ...checkRoot(roles),
    ...roles.flatMap(({ selector }) => checkDefinition(context, selector)),
  ];
  if (context.providers.length === 0)
    return refuse(noProvider(roles.map((role) => role.selector)), ...problems);

  const catalog = catalogOf(context.providers);
  const seats = seatAll(
    roles.map((role, position) => {
      const list = modelListOf(context, role.selector, request.models?.get(role.selector));
      return { role, level: list.level, ...optionsOf(catalog, role, list, position) };
    }),
  );
  problems.push(...seats.flatMap(({ problem }) => problem ?? []));
  if (problems.length > 0) return refuse(...problems);

  const independence = independenceOf(context);
  const assigned = assign(seats, independence);
  if (!assigned.ok) return assigned;
  const chainOf = growChains(assigned.heads, independence);

  const resolved = seats.map((seat, position): ResolvedRole => {
    const { provider: _, ...role } = seat.role;
    const { kept, skipped } = chainOf(seat);
    return withoutBlanks({
      ...role,
      readOnly: role.readOnly || request.readOnly === true,
      delegation: mayDelegate(role, position),
      models: chainFrom(seat.role, kept).map(({ model }) => model),
      modelsFrom: kept[0]?.level ?? seat.level,
      skipped: [...seat.skipped, ...skipped],
      independentFrom: seat.rivals.map((rival) => rival.role.selector),
    });
  });
  return { ok: true, roles: resolved };
}

function defineAll(context: RoleContext, request: RoleRequest): Outcome<{ roles: Definition[] }> {
  const selectors = [...new Set(request.selectors)];
  const tooMany = checkRoleCount(selectors.length);
  if (tooMany !== undefined) return refuse(tooMany);

  const roles: Definition[] = [];
  const strays = [...(request.models?.keys() ?? [])].filter((selector) => !selectors.includes(selector));
  const problems = strays.map((selector) => ({
    ...unknownRole(selector, selectors),
    message: `A model was given for ${selector}, which is not a role of this run.`,
  }));
  for (const selector of selectors) {
    const role = definitionOf(context, selector);
    if (role === undefined) problems.push(undefinedRole(context, selector));
    else roles.push({ ...role, independentFrom: request.rivals?.get(selector) ?? role.independentFrom });
  }
  return problems.length === 0 ? { ok: true, roles } : refuse(...problems);
}

/** A plan must equal itself after a trip through JSON, which drops undefined fields. */
function withoutBlanks(role: ResolvedRole): ResolvedRole {
  return JSON.parse(JSON.stringify(role)) as ResolvedRole;
}
