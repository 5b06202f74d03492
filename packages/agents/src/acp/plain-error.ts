import * as z from 'zod';
import { excerpt } from '../excerpt.ts';
import { tryParseJson } from '../try-parse-json.ts';

const MAX_CHARS = 1000;
/** Bounds the time of parsing. */
const MAX_PARSED_CHARS = 100_000;
/** An agent wraps its library's error, which quotes a gateway's answer, which quotes the vendor's. */
const MAX_DEPTH = 8;
const MAX_VALUES = 4;

/** JSON-RPC's name for a code, which ACP's SDK puts before the agent's own words. */
const CODE_NAME = /^Internal error(: |$)/;
const JSON_START = /(\[\s*)?\{\s*"/;
const fields = z.record(z.string(), z.unknown());
const SENTENCE_FIELDS = [
  'message',
  'error',
  'details',
  'detail',
  'error_description',
  'reason',
  'metadata',
  'raw',
];

/** What the parts of an error say to a person, each thing once. Of a JSON body, only its sentences are kept. */
export function plainError(...parts: unknown[]): string {
  const said = joined(parts.map((part) => sentenceIn(part, MAX_DEPTH)));
  return said || joined(parts.flatMap(valuesOf)) || 'no reason was given.';
}

function joined(sentences: string[]): string {
  const said = sentences.map((sentence) => excerpt(sentence, MAX_CHARS)).filter(Boolean);
  const kept = said.filter(
    (text, index) =>
      said.indexOf(text) === index && !said.some((other) => other !== text && other.includes(text)),
  );
  const [first = '', ...rest] = kept;
  return rest.reduce((all, text) => `${all}${/[.!?:]$/.test(all) ? '' : ':'} ${text}`, first);
}

function sentenceIn(value: unknown, depth: number): string {
  if (typeof value === 'string') return withoutJson(value.trim().replace(CODE_NAME, ''), depth);
  const body = depth > 0 ? fields.safeParse(Array.isArray(value) ? value[0] : value).data : undefined;
  return body ? joined(SENTENCE_FIELDS.map((name) => sentenceIn(body[name], depth - 1))) : '';
}

/** For data with no sentence: a code and a path still say more than nothing. */
function valuesOf(data: unknown): string[] {
  const values = Object.values(fields.safeParse(data).data ?? {});
  return values.filter((value) => typeof value === 'string').slice(0, MAX_VALUES);
}

/** A body that has no message stays, since it is all that the vendor said. */
function withoutJson(text: string, depth: number): string {
  const start = text.length > MAX_PARSED_CHARS ? -1 : text.search(JSON_START);
  if (start === -1) return text;
  const end = text.lastIndexOf(text[start] === '[' ? ']' : '}') + 1;
  const sentence = sentenceIn(tryParseJson(text.slice(start, end)), depth - 1);
  return sentence === '' ? text : text.slice(0, start) + sentence + text.slice(end);
}
