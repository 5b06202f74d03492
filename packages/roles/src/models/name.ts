/** What is left of a model's id once everything that does not tell models apart is taken away. */
export interface ModelName {
  /** `opus`, `gpt-sol`, `qwen3`. */
  family: string;
  /** `4.5`, `8b`. Empty for a family alias, which stands for any version. */
  version: string;
}

/** Aliases with which the agent or the gateway picks a model itself. */
const ROUTING_ALIAS = /^(default|auto|best|opusplan)$|^auto-/;

/** Removed in this order, since one can hide another. */
const DECORATIONS = [
  /^.*\//s, // openrouter/anthropic/
  /^([a-z-]{2,6}\.)?(anthropic|openai|google|amazon|meta|mistral|cohere|deepseek|qwen)\./, // us.anthropic.
  /\[\w{1,8}\]$/, // [1m]
  /:(free|beta|thinking|online|nitro|floor|extended|exacto)$/,
  /-v\d:\d$|-v\d(?=@)/, // -v1:0, -v2@
  /[-@_]20\d\d-?\d\d-?\d\d\b/, // -20251101, -2025-11-01
  /[-@_](\d\d-20\d\d|0\d-\d\d|1[0-2]-[0-3]\d|\d{4}|00\d)\b/, // -09-2025, -05-06, -0613, -001
];

/** Words for a release channel. */
const CHANNELS = new Set(['latest', 'preview', 'exp', 'default']);

/** Brands whose agents leave them out of an alias: `opus`, `flash`. */
const BRANDS = new Set(['claude', 'gemini']);

/** Whether two ids may lead to one model. It is not transitive: `opus` is the same as each version. */
export function sameModel(first: string, second: string): boolean {
  const [a, b] = [readName(first), readName(second)];
  return isRouting(a) || isRouting(b) || overlap(a, b);
}

/** Whether the model that an agent says it used is the one that was asked for. */
export function confirmsModel(requested: string, reported: string): boolean {
  const asked = readName(requested);
  return isRouting(asked) || overlap(asked, readName(reported));
}

/** Whether the id leaves the choice of a model to the agent or the gateway. */
export function isRoutingAlias(id: string): boolean {
  return isRouting(readName(id));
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

export function isRouting({ family }: ModelName): boolean {
  return ROUTING_ALIAS.test(family);
}

/** Equal for two spellings of one name. */
export function keyOf({ family, version }: ModelName): string {
  return `${family}@${version}`;
}
