import type { ModelChoice } from '@farero/manifest';
import { checkChoices } from './availability.ts';
import type { Catalog } from './catalog.ts';
import { readName } from './name.ts';

/**
 * Respells a model that another client's file names, as a provider here offers it. That client has its own gateways
 * and spellings: `anthropic/claude-opus-4-5` and `claude-opus-4.5` are one model. An effort that it does not take is
 * dropped. A model that nobody offers stays as it is.
 */
export function asOffered(catalog: Catalog, choice: ModelChoice, required?: string): ModelChoice {
  const { family, version } = readName(choice.model);
  const isSame = (id: string | undefined): boolean => {
    const name = readName(id ?? '');
    return name.family === family && name.version === version;
  };
  const ids = catalog.listings
    .filter(({ model }) => isSame(model.id) || isSame(model.sameAs))
    .map(({ provider, model }) => `${provider.name}/${model.id}`);
  const spellings = [choice.model, ...ids].flatMap((model) => [{ ...choice, model }, { model }]);
  return spellings.find((one) => checkChoices(catalog, [one], required).candidates.length > 0) ?? choice;
}
