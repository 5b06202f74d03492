/**
 * A model's id without its gateway, date and context size. It is used to find and confirm a model, so ids differ
 * when in doubt. Independence takes ids for the same model when in doubt, and uses `ModelIdentity`.
 */
export interface ModelName {
  /** `opus`, `gpt-sol`, `qwen3`. */
  family: string;
  /** `4.5`, `8b`. Empty for a family alias, which stands for any version. */
  version: string;
}

/** Aliases with which the agent or the gateway picks a model itself. */
const ROUTING_ALIAS = /^(default|best|opusplan|free)$|(^|-)(auto|router?)(-(?!round)|$)/;

/** Some agents offer each effort or mode of a model as an id of its own: `openai/gpt-5/high`. */
export const EFFORT_STEP = /\/(none|minimal|low|medium|x?high|max|ultra|thinking|fast)$/i;

const CONTEXT_SIZE = /\[\w{1,8}\]$/;

/** Removed in this order, since one can hide another. */
const DECORATIONS = [
  /^.*\//s, // openrouter/anthropic/
  /^([a-z-]{2,6}\.)?(anthropic|openai|google|amazon|meta|mistral|cohere|deepseek|qwen)\./, // us.anthropic.
  CONTEXT_SIZE, // [1m]
  /:(free|beta|thinking|online|nitro|floor|extended|exacto)$/,
  /-v\d:\d(:\d+k)?$|-v\d(?=@)|(?<=^claude-.{1,40})-v\d$/, // -v1:0, -v1:0:200k, -v2@, -v1
  /[-@_]20\d\d-?\d\d-?\d\d\b/, // -20251101, -2025-11-01
  /[-@_](\d\d-20\d\d|0\d-\d\d|1[0-2]-[0-3]\d|\d{4}|00\d)\b/, // -09-2025, -05-06, -0613, -001
];

/** Words for a release channel. */
const CHANNELS = new Set(['latest', 'preview', 'exp', 'default']);

/** Brands whose agents leave them out of an alias: `opus`, `flash`. */
const BRANDS = new Set(['claude', 'gemini']);

/** Whether the id leaves the choice of a model to the agent or the gateway. */
export function isRoutingAlias(id: string): boolean {
  // Kilo names its routers by the prefix, as in `kilo-auto/balanced`.
  return ROUTING_ALIAS.test(readName(id.replace(EFFORT_STEP, '')).family) || /-auto\/[^/]+$/.test(id);
}

/** Whether `offered` is `asked` with a context size, as `opus[1m]` is `opus`. */
export function addsContextSize(offered: string, asked: string): boolean {
  return offered !== asked && offered.replace(CONTEXT_SIZE, '') === asked;
}

export function readName(id: string): ModelName {
  const bare = DECORATIONS.reduce(
    (rest, decoration) => rest.replace(decoration, ''),
    id.trim().toLowerCase(),
  );
  const tokens = bare.split(/[-_.:@\s]+/).filter((token, index) => index === 0 || !CHANNELS.has(token));
  const words = tokens.filter((token) => !/^\d/.test(token));
  const numbers = tokens.filter((token) => /^\d/.test(token));
  if (words.length > 1 && BRANDS.has(words[0] ?? '')) words.shift();
  if (numbers.length > 1 && numbers.at(-1) === '0') numbers.pop();
  return { family: words.join('-'), version: numbers.join('.') };
}

export function overlap(a: ModelName, b: ModelName): boolean {
  return a.family === b.family && (a.version === b.version || a.version === '' || b.version === '');
}
