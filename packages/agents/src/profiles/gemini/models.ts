import type { OfferedModel, ResolvedModel } from '@farero/roles';

/** Gemini's fallback chains. They are emptied, because it can switch models without reporting it. */
const CHAINS = ['preview', 'default', 'lite'];

/** Settings that pin Gemini to one model and effort. */
export function modelConfigs({ model, effort }: ResolvedModel): object {
  const thinkingConfig = { thinkingLevel: effort?.toUpperCase() };
  return {
    modelIdResolutions: { [model]: { default: model, contexts: [] } },
    modelChains: Object.fromEntries(CHAINS.map((name) => [name, []])),
    customOverrides:
      effort === undefined
        ? []
        : [{ match: { model }, modelConfig: { generateContentConfig: { thinkingConfig } } }],
  };
}

/** Leaves out `auto`, which has one model choose another, and adds the efforts, which Gemini does not list. */
export function fixModelList(models: OfferedModel[]): OfferedModel[] {
  return models
    .filter(({ id }) => !id.startsWith('auto'))
    .map((model) => ({ ...model, efforts: effortsOf(model.id) }));
}

/** Thinking levels came with Gemini 3. These are the ones that all models of a kind take. */
function effortsOf(id: string): string[] {
  if (!/^gemini-[3-9]/.test(id)) return [];
  return id.includes('flash') ? ['low', 'medium', 'high'] : ['low', 'high'];
}
