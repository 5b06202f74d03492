import { isRoutingAlias, sameModel } from '@farero/roles';
import { excerpt } from '../excerpt.ts';

/** What the plan assumed when it kept a role apart from others. A routing alias is given as its `sameAs`. */
export interface Independence {
  /** The model that this conversation was planned on. */
  model: string;
  /** Every model that a role which must be independent of this one may use. */
  rivals: readonly { role: string; provider: string; model: string }[];
}

/** `reported` is null if the agent does not name its model. */
interface Observed {
  provider: string;
  reported: string | null;
  hasChoice: boolean;
}

/** Checks the model that is really running. The plan could compare only the models' names. */
export function findIndependenceProblem(
  { provider, reported, hasChoice }: Observed,
  { model, rivals }: Independence,
): string | undefined {
  const neighbour = hasChoice ? undefined : rivals.find((rival) => rival.provider === provider);
  if (neighbour !== undefined)
    return `Provider ${provider} offers no choice of model, so this role cannot be independent of ${neighbour.role}, which uses it too.`;
  if (reported === null || isRoutingAlias(reported)) return undefined;

  const reports = `The agent reports ${excerpt(reported, 200)}`;
  if (!sameModel(model, reported)) return `${reports}, but this role was planned as independent on ${model}.`;
  const rival = rivals.find((other) => !isRoutingAlias(other.model) && sameModel(other.model, reported));
  return (
    rival && `${reports}, which may be ${rival.model}, and this role must be independent of ${rival.role}.`
  );
}
