/** The words of model ids that `readIdentity` knows. Any other word is a name, such as `sol` in `gpt-6.1-sol`. */

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** The word that a model's own name begins with. Whatever stands before it names a gateway or a region. */
export const BRANDS = words(`
  claude gpt gemini gemma grok llama nemotron deepseek qwen qwq kimi glm minimax mimo seed nova command phi
  mistral mixtral ministral magistral codestral devstral pixtral voxtral
`);

/** Names that are also used without their brand. */
export const BRAND_OF: ReadonlyMap<string, string> = new Map([
  ...['opus', 'sonnet', 'haiku', 'fable', 'mythos'].map((name) => [name, 'claude'] as const),
  ['chatgpt', 'gpt'],
  ['k', 'kimi'],
]);

/** Gemini CLI's aliases. Other makers use these words too, so they mean Gemini only as a whole id. */
export const GEMINI_ALIAS = /^(pro|flash|flash-lite)(-latest)?$/;

/** Words that say how a model is served, and never which model it is. */
export const SERVING_WORDS = new Set([
  // Release channels
  ...words('latest preview exp experimental beta ga default original official v chatgpt'),
  // Modes and efforts
  ...words('thinking think nothink reasoning reasoner no non none minimal low high xhigh online search'),
  ...words('instruct it chat instant customtools extended'),
  // Speeds and price plans
  ...words('fast turbo highspeed ultrafast ultraspeed speed throughput tput nitro floor exacto versatile'),
  ...words('free paid flex spot priority batch contributor'),
  // Quantisation and packaging
  ...words('awq gptq gguf mlx qat bnb dynamic autoround quantized hf peft tee maas cloud api raw'),
  // Regions, and makers and hosts whose models have no brand in `BRANDS`
  ...words('us eu au jp apac global gov openai azure databricks'),
]);

/** Tiers straight after the brand, as in `gpt-5-pro`. After a name they are modes, as in `gpt-5.6-sol-pro`. */
export const TIER_OR_MODE_WORDS = words('pro max ultra medium');

/** Tiers that rank the models of one line. */
export const GRADE_WORDS = new Set([
  ...words('mini nano micro tiny small lite air flash plus large'),
  ...TIER_OR_MODE_WORDS,
]);

/** Words that make another model of the same brand and version: `gpt-5-mini` and `gpt-5-codex` are not `gpt-5`. */
export const TIER_WORDS = new Set([
  ...GRADE_WORDS,
  ...words('oss codex coder spark vl omni image video audio realtime live tts transcribe ocr'),
  ...words('embed embedding rerank reranker guard safeguard'),
]);
