import type { ModelChoice } from '@farero/manifest';
import type { OfferedModel, ProviderOffer } from '../context.ts';
import { checkChoices } from './availability.ts';
import { catalogOf } from './catalog.ts';
import { parseModelChoice } from './choice.ts';
import { USUAL_EFFORTS } from './efforts.ts';

/** A model that a person can pick, with the options that it takes. */
export interface ModelOnOffer extends Pick<OfferedModel, 'id' | 'sameAs' | 'unverified'> {
  provider: string;
  efforts: readonly string[];
  fast: boolean;
}

export function modelsOnOffer(providers: readonly ProviderOffer[]): ModelOnOffer[] {
  return providers.flatMap(({ name, models }) =>
    models.map(({ id, sameAs, unverified, efforts, fast = false }) => ({
      provider: name,
      id,
      sameAs,
      unverified,
      // Nothing is known of a model that only the settings list.
      efforts: efforts ?? (unverified ? USUAL_EFFORTS : []),
      fast,
    })),
  );
}

export interface MatchedChoice {
  choice: ModelChoice;
  /** The model that it names, perhaps by a short name such as `opus`. */
  offered?: ModelOnOffer;
  /** Why a run would skip it, if so. */
  obstacle?: string;
}

/** Reads a choice, and finds it among `models` as a plan would. */
export function matchChoice(text: string, models: readonly ModelOnOffer[]): MatchedChoice {
  const providers = [...new Set(models.map(({ provider }) => provider))].map((name) => ({
    name,
    models: models.filter(({ provider }) => provider === name),
  }));
  const catalog = catalogOf(providers);
  let choice: ModelChoice;
  try {
    choice = parseModelChoice(text, providers);
  } catch {
    return { choice: { model: text }, obstacle: 'it is not the name of a model' };
  }
  const { candidates, skipped } = checkChoices(catalog, [choice]);
  const found = (candidates[0] ?? checkChoices(catalog, [{ model: choice.model }]).candidates[0])?.model;
  const offered = models.find(({ provider, id }) => provider === found?.provider && id === found.model);
  return { choice, offered, obstacle: skipped[0]?.reason };
}
