import * as z from 'zod';
import { excerpt } from '../excerpt.ts';
import { tryParseJson } from '../try-parse-json.ts';

const MAX_CHARS = 1000;
/** Bounds the time of parsing. */
const MAX_PARSED_CHARS = 100_000;
/** An agent wraps its library's error, which quotes a gateway's answer, which quotes the vendor's. */
const MAX_DEPTH = 8;

/** JSON-RPC's name for a code, which ACP's SDK puts before the agent's own words. */
const CODE_NAME = /^Internal error(: |$)/;
const JSON_START = /(\[\s*)?\{\s*"/;
const fields = z.record(z.string(), z.unknown());
const SENTENCE_FIELDS = ['message', 'error', 'details', 'detail', 'error_description', 'reason'];

/** What the parts of an error say to a person, each thing once. Of a JSON body, only its message is kept. */
export function plainError(...parts: unknown[]): string {
  const said = parts.map((part) => excerpt(sentenceIn(part, MAX_DEPTH), MAX_CHARS)).filter(Boolean);
  const kept = said.filter(
    (text, index) =>
      said.indexOf(text) === index && !said.some((other) => other !== text && other.includes(text)),
  );
  const [first = 'no reason was given.', ...rest] = kept;
  return rest.reduce((all, text) => `${all}${/[.!?:]$/.test(all) ? '' : ':'} ${text}`, first);
}

function sentenceIn(value: unknown, depth: number): string {
  if (typeof value === 'string') return withoutJson(value.trim().replace(CODE_NAME, ''), depth);
  const body = depth > 0 ? fields.safeParse(Array.isArray(value) ? value[0] : value).data : undefined;
  if (body === undefined) return '';
  return SENTENCE_FIELDS.map((name) => sentenceIn(body[name], depth - 1)).find(Boolean) ?? '';
}

/** A body that has no message stays, since it is all that the vendor said. */
function withoutJson(text: string, depth: number): string {
  const start = text.length > MAX_PARSED_CHARS ? -1 : text.search(JSON_START);
  if (start === -1) return text;
  const end = text.lastIndexOf(text[start] === '[' ? ']' : '}') + 1;
  const sentence = sentenceIn(tryParseJson(text.slice(start, end)), depth - 1);
  return sentence === '' ? text : text.slice(0, start) + sentence + text.slice(end);
}
