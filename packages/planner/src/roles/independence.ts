import type { ConversationOptions, Provider } from '@farero/agents';
import { FareroError } from '@farero/base';
import { isRoutingAlias, meantBy, sameModel, type ResolvedModel } from '@farero/roles';
import { roleOf, type Plan, type PlanRole } from '@farero/workflows';

/** The models that this role's agent must not turn out to use. Undefined if it need not be independent. */
export function independenceFor(
  plan: Plan,
  role: PlanRole,
  planned: ResolvedModel,
  providers: ReadonlyMap<string, Provider>,
): ConversationOptions['independence'] {
  if (role.independentFrom.length === 0) return undefined;
  const meant = ({ provider, model }: ResolvedModel): string =>
    meantBy(providers.get(provider)?.models?.find(({ id }) => id === model) ?? { id: model });
  const rivals = role.independentFrom.flatMap((rival) =>
    roleOf(plan, rival).models.map((model) => ({
      role: rival,
      provider: model.provider,
      model: meant(model),
    })),
  );
  return { model: meant(planned), rivals };
}

/** Checks a stored plan again: an older release may have taken two names of one model for two models. */
export function refuseSharedModels(plan: Plan): void {
  // A routing alias is skipped, because the plan does not record which model it meant.
  const namesOf = ({ models }: PlanRole): string[] =>
    models.map(({ model }) => model).filter((model) => !isRoutingAlias(model));
  for (const role of plan.roles) {
    for (const rival of role.independentFrom.filter((other) => role.selector < other)) {
      for (const model of namesOf(role)) {
        const shared = namesOf(roleOf(plan, rival)).find((other) => sameModel(model, other));
        if (shared === undefined) continue;
        throw new FareroError(
          'refused',
          'not-independent',
          `${role.selector} and ${rival} must be independent, but were planned on ${model} and ${shared}, which count as one model.`,
          { hint: `Repeat the run with another model for one: farero runs rerun RUN --model ${rival}=MODEL` },
        );
      }
    }
  }
}
