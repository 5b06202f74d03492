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
  // The family has lost its brand, which still tells the maker of one that is not listed here.
  const brand = /\b(claude|gemini)-/.exec(id.slice(id.lastIndexOf('/') + 1).toLowerCase())?.[1];
  return MAKERS.find(([, pattern]) => pattern.test(brand ?? family))?.[0];
}
