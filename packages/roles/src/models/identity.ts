import {
  BRAND_OF,
  BRANDS,
  GEMINI_ALIAS,
  GRADE_WORDS,
  SERVING_WORDS,
  TIER_OR_MODE_WORDS,
  TIER_WORDS,
} from './name-words.ts';
import { EFFORT_STEP, isRoutingAlias, overlap, readName } from './name.ts';

/** What an id tells for certain about which model it is. Independence is judged by this. */
export interface ModelIdentity {
  id: string;
  /** `gpt`, `sol`. The brand comes first. */
  words: string[];
  /** Those of `words` that every other id of this model has too. */
  tiers: string[];
  /** Without dots, since gateways write 5.2 as `5-2`, `5p2` and `52`. Empty if the id leaves it open. */
  version: string;
  /** `32b`. Empty if the id leaves it open. */
  size: string;
  /** A brand with at most a grade, such as `deepseek-chat` or `gemini-pro-latest`. Its maker moves it between models. */
  floats: boolean;
}

/** Parts of an id that never make another model. Removed in this order, since one can hide another. */
const DETAILS = [
  EFFORT_STEP, // /high
  /^.*\//s, // openrouter/anthropic/
  /[([][^()[\]]*[)\]]|@.*/gs, // [1m], (openai), @eu, @20251101
  /(?<=flash|air)x\b/g, // Zhipu's faster serving, as in glm-4.7-flashx
  /-v?\d:\d(?![\w.])/g, // Bedrock's -v1:0
  /(?<![a-z\d])(i?q\d(_[a-z\d]{1,3}){0,2}|(nv|mx)?(fp|bf|int)\d{1,2}|w\da\d{1,2}|\d-?bit)(?![a-z\d])/g, // q4_k_m, fp8
  /(?<![a-z\d.])(\d+k|\dm|a\d+(\.\d)?b|\d+e)(?![a-z\d])/g, // Context sizes, active parameters, experts
  /[-_]20\d\d-\d\d-\d\d(?![a-z\d])/g, // -2025-11-01
  /[-_:](\d\d-20\d\d|0\d-\d\d|1[0-2]-[0-3]\d|\d{4,}|00\d)(?![a-z\d])/g, // -09-2025, -05-06, -0613, -001
];

const SIZE = /(?<![a-z\d.])(e?(\d+x)?\d+([.p]\d+)?[bt]|\d{2,}m)(?![a-z\d])/g;
/** `4-5`, `5p2`, `4o`. */
const VERSION = /\d+([-_.p]\d+)*([a-z](?![a-z]))?/;
/** The models that `--simulate` makes up. The `2b` of `simulated-2b` is no size. */
const MADE_UP = /^simulated-(\d+[ab]?)$/;

/** Whether two ids may lead to one model. It is not transitive: `opus` is the same as each version. */
export function sameModel(first: string, second: string): boolean {
  return (
    isRoutingAlias(first) || isRoutingAlias(second) || mayBeOne(readIdentity(first), readIdentity(second))
  );
}

/** Whether the model that an agent says it used is the one that was asked for. If in doubt, it is not. */
export function confirmsModel(requested: string, reported: string): boolean {
  if (isRoutingAlias(requested)) return true;
  return overlap(readName(requested), readName(reported)) && sameModel(requested, reported);
}

/**
 * Two ids are apart only on evidence: they give different versions or sizes, one has a tier that the other
 * lacks, or each has a name that the other lacks. So an unknown word that is only added makes no other model.
 */
export function mayBeOne(a: ModelIdentity, b: ModelIdentity): boolean {
  if (!agree(a.version, b.version) || !agree(a.size, b.size)) return false;
  return extendsName(a, b) || extendsName(b, a) || mayPointAt(a, b) || mayPointAt(b, a);
}

/** Ids with equal keys may always be one model. */
export function keyOf({ words, version, size }: ModelIdentity): string {
  return `${words.toSorted().join('-')}@${version}:${size}`;
}

export function readIdentity(id: string): ModelIdentity {
  const madeUp = MADE_UP.exec(id)?.[1];
  if (madeUp !== undefined)
    return { id, words: ['simulated'], tiers: [], version: madeUp, size: '', floats: false };

  const bare = DETAILS.reduce((rest, detail) => rest.replace(detail, ' '), id.toLowerCase()).trim();
  const text = fromBrand(GEMINI_ALIAS.test(bare) ? `gemini-${bare}` : bare);
  const size = text.match(SIZE)?.[0].replace('p', '.') ?? '';
  const unsized = text.replace(SIZE, ' ');
  // Later numbers are revisions, as in `claude-3-5-sonnet-v2`.
  const version = (VERSION.exec(unsized)?.[0] ?? '').replace(/[-_.p]0$/, '').replace(/[-_.]|p(?=\d)/g, '');

  // `medium` is a tier in `mistral-medium-3`, and an effort after a version.
  const name = unsized.replace(/(?<=\d[a-z]?)[-_ ]+medium(?![a-z])/, '').replace(VERSION, ' ');
  const words = wordsOf(name);
  // Ollama's `phi3:latest` may be `phi3:mini`, so a tag after a colon is no tier.
  const tiers = wordsOf(name.replace(/:.*/s, '')).filter((word) => TIER_WORDS.has(word));
  const [brand = '', ...rest] = words;
  const floats = BRANDS.has(brand) && rest.every((word) => GRADE_WORDS.has(word)) && version + size === '';
  return { id, words, tiers, version, size, floats };
}

/** `databricks-claude-opus-4` and `opus-4` both give `claude-opus-4`. */
function fromBrand(text: string): string {
  for (const { 0: word, index } of text.matchAll(/[a-z]+/g)) {
    if (BRANDS.has(word)) return text.slice(index);
    const brand = BRAND_OF.get(word);
    if (brand !== undefined) return `${brand}-${text.slice(index)}`;
  }
  return text;
}

function wordsOf(text: string): string[] {
  const all = [...new Set(text.match(/\p{L}+/gu))];
  const names = all
    .filter((word) => !SERVING_WORDS.has(word))
    .filter(
      (word, position) => !TIER_OR_MODE_WORDS.has(word) || (position <= 1 && !text.includes(`:${word}`)),
    );
  // An agent may call a model `fast`.
  return names.length > 0 ? names : all;
}

function agree(a: string, b: string): boolean {
  return a === b || a === '' || b === '';
}

function extendsName(longer: ModelIdentity, shorter: ModelIdentity): boolean {
  return (
    shorter.words.every((word) => longer.words.includes(word)) &&
    longer.tiers.every((tier) => shorter.words.includes(tier))
  );
}

/** A brand alone may be any of its models, and a grade any that has a name in place of one: `pro`, `gemini-4-argon`. */
function mayPointAt(alias: ModelIdentity, model: ModelIdentity): boolean {
  if (!alias.floats || alias.words[0] !== model.words[0]) return false;
  return alias.tiers.length === 0 || (model.tiers.length === 0 && model.words.length > 1);
}
