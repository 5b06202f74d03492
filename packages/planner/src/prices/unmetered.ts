import { knownAgentOf, type Provider } from '@farero/agents';
import type { ResolvedRole } from '@farero/roles';
import { DEFAULT_LIMITS, type Limits, type Plan } from '@farero/workflows';
import { providersUsedBy } from '../roles/role-context.ts';
import type { RunResources } from '../stored-plan/run-resources.ts';

/** The providers in use that have no profile, without which usage cannot be counted request by request. */
export function unmeteredProviders(
  roles: ResolvedRole[],
  offers: { provider?: Provider }[],
): Plan['unmetered'] {
  const names = providersUsedBy(roles);
  // The built-in agents have no provider, and cost nothing.
  const unmetered = offers.flatMap(({ provider }) =>
    provider && names.includes(provider.name) && !knownAgentOf(provider) ? provider.name : [],
  );
  return unmetered.length === 0 ? undefined : unmetered;
}

/**
 * If the user chose a limit on cost or tokens, warns of roles that may overrun it. `asked` holds the caller's limits.
 */
export function warnOfUnseenCost(
  { roles, limits }: Plan,
  { providers }: RunResources,
  asked: Partial<Limits> | undefined,
  warn: ((text: string) => void) | undefined,
): void {
  const isChosen = (['maxCost', 'maxTokens'] as const).some(
    (name) => asked?.[name] !== undefined || limits[name] !== DEFAULT_LIMITS[name],
  );
  const offers = [...providers.values()].map((provider) => ({ provider }));
  const unseen = roles.flatMap((role) => {
    const names = unmeteredProviders([role], offers);
    return names ? `${role.selector} (${names.join(', ')})` : [];
  });
  if (!isChosen || unseen.length === 0) return;
  warn?.(
    `The limits on cost and tokens may not see the spending of ${unseen.join(', ')} until a turn ends, ` +
      'or at all if the agent reports none. To bound a turn, start or resume a run with --timeout.',
  );
}
