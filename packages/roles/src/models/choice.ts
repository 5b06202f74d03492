import { FareroError } from '@farero/base';
import type { ModelChoice } from '@farero/manifest';
import type { OfferedModel, ProviderOffer } from '../context.ts';

/** Words that Ollama and OpenRouter put after a colon as part of an id. */
const ID_TAGS = new Set([
  ...['latest', 'instruct', 'chat', 'text', 'code', 'cloud', 'mini'],
  ...['free', 'beta', 'thinking', 'online', 'nitro', 'floor', 'extended', 'exacto'],
]);

/**
 * Reads `[PROVIDER/]MODEL[:EFFORT][:fast]`. Ids hold colons too, so only a plain word is taken for an effort,
 * and not if it is a usual tag or one of `providers` has an id that ends with it. An effort that the model offers may be any word.
 */
export function parseModelChoice(text: string, providers: readonly ProviderOffer[] = []): ModelChoice {
  const parts = text.trim().split(':');
  if (parts.some((part) => part.split('/').includes(''))) {
    throw new FareroError('usage', 'invalid-model', `"${text}" is not a model.`, {
      hint: 'Write [PROVIDER/]MODEL[:EFFORT][:fast], such as opus:high or claude/opus.',
    });
  }
  const takeLast = (fits: (word: string) => boolean): string | undefined =>
    parts.length > 1 && fits(parts.at(-1) ?? '') && offersOf(parts.join(':'), providers).length === 0
      ? parts.pop()
      : undefined;

  const fast = takeLast((word) => word === 'fast');
  const isOwnEffort = (word: string): boolean =>
    offersOf(parts.slice(0, -1).join(':'), providers).some(({ efforts }) => efforts?.includes(word));
  const effort = takeLast(
    (word) => word !== 'fast' && ((/^[a-z]+$/.test(word) && !ID_TAGS.has(word)) || isOwnEffort(word)),
  );
  return { model: parts.join(':'), ...(effort && { effort }), ...(fast && { fast: true }) };
}

/** The inverse of `parseModelChoice`. A resolved model is written with its provider. */
export function formatModelChoice({
  provider,
  model,
  effort,
  fast,
}: ModelChoice & { provider?: string }): string {
  const name = provider === undefined ? model : `${provider}/${model}`;
  return [name, effort, fast && 'fast'].filter(Boolean).join(':');
}

function offersOf(text: string, providers: readonly ProviderOffer[]): OfferedModel[] {
  return providers.flatMap(({ name, models }) =>
    models.filter(({ id }) => `/${name}/${id}`.endsWith(`/${text}`)),
  );
}
