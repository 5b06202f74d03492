import { inspect } from 'node:util';

const MARK = '[redacted]';
/** A shorter line of a key, such as a brace, would be found in any text. */
const SHORTEST_LINE = 16;
/** A shorter start of a key gives nothing away, and much honest output ends in one. */
const SHORTEST_START = 3;

/** Takes keys out of a whole output. If it `isCut`, it may also end in the start of one. */
export function redact(text: string, keys: readonly string[], isCut: boolean): string {
  if (keys.length === 0) return text;
  // Marked first and replaced after, so that where two keys overlap neither leaves a remnant.
  const secret = new Uint8Array(text.length);
  for (const form of new Set(keys.flatMap(formsOf))) {
    for (let at = text.indexOf(form); at !== -1; at = text.indexOf(form, at + form.length))
      secret.fill(1, at, at + form.length);
    if (isCut) secret.fill(1, startAtEnd(text, form));
  }

  let [shown, from] = ['', 0];
  for (let start = secret.indexOf(1); start !== -1; start = secret.indexOf(1, from)) {
    shown += text.slice(from, start) + MARK;
    from = secret.indexOf(0, start);
    if (from === -1) return shown;
  }
  return shown + text.slice(from);
}

/** The ways in which programs print a key without meaning to. */
function formsOf(key: string): string[] {
  const json = escapeJson(key);
  return [
    key,
    json,
    // The document on stdin, logged as a string.
    escapeJson(json),
    json.replaceAll('/', '\\/'),
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    inspect(key, { breakLength: Infinity, maxStringLength: null }).slice(1, -1),
    encodeURIComponent(key),
    Buffer.from(key).toString('base64').replace(/=+$/, ''),
    ...key.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE),
  ];
}

function escapeJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** Where the longest start of `form` that ends `text` begins, else the end. */
function startAtEnd(text: string, form: string): number {
  for (let at = Math.max(0, text.length - form.length); at <= text.length - SHORTEST_START; at += 1) {
    if (form.startsWith(text.slice(at))) return at;
  }
  return text.length;
}
