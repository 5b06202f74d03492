import { readIdentity } from './identity.ts';
import { readName } from './name.ts';

const MAKERS = Object.entries({
  anthropic: /^(claude|opus|opusplan|fable|sonnet|haiku)(-|$)/,
  openai: /^(gpt|chatgpt|codex|o\d)(\d|-|$)/,
  google: /^(gemini|gemma|pro$|flash$|flash-lite$)/,
  xai: /^grok/,
  meta: /^(meta-|code)?llama/,
  mistral: /^(mistral|mixtral|ministral|magistral|codestral|devstral)/,
  deepseek: /^deepseek/,
  alibaba: /^(qwen|qwq)/,
  moonshot: /^kimi/,
  zhipu: /^glm/,
  minimax: /^minimax/,
});

/** Who makes the model, if its name tells. */
export function makerOf(id: string): string | undefined {
  const { family } = readName(id);
  // The brand is found behind any gateway's prefix. The family keeps the digits of a name such as `o3`.
  const [brand = ''] = readIdentity(id).words;
  return MAKERS.find(([, pattern]) => pattern.test(family) || pattern.test(brand))?.[0];
}
