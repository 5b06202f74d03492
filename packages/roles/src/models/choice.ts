import { FareroError } from '@farero/base';
import type { ModelChoice } from '@farero/manifest';
import type { ProviderOffer } from '../context.ts';

/** Words that Ollama and OpenRouter put after a colon as part of an id. */
const ID_TAGS = new Set([
  ...['latest', 'instruct', 'chat', 'text', 'code', 'cloud', 'mini'],
  ...['free', 'beta', 'thinking', 'online', 'nitro', 'floor', 'extended', 'exacto'],
]);

/**
 * Reads `[PROVIDER/]MODEL[:EFFORT][:fast]`. Ids hold colons too, so only a plain word is taken for an effort,
 * and not if it is a usual tag or one of `providers` has an id that ends with it.
 */
export function parseModelChoice(text: string, providers: readonly ProviderOffer[] = []): ModelChoice {
  const parts = text.trim().split(':');
  if (parts.some((part) => part.split('/').includes(''))) {
    throw new FareroError('usage', 'invalid-model', `"${text}" is not a model.`, {
      hint: 'Write [PROVIDER/]MODEL[:EFFORT][:fast], such as opus:high or claude/opus.',
    });
  }
  const takeLast = (fits: (word: string) => boolean): string | undefined =>
    parts.length > 1 && fits(parts.at(-1) ?? '') && !isOffered(parts.join(':'), providers)
      ? parts.pop()
      : undefined;

  const fast = takeLast((word) => word === 'fast');
  const effort = takeLast((word) => /^[a-z]+$/.test(word) && word !== 'fast' && !ID_TAGS.has(word));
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

function isOffered(text: string, providers: readonly ProviderOffer[]): boolean {
  return providers.some(({ name, models }) => models.some(({ id }) => `/${name}/${id}`.endsWith(`/${text}`)));
}
