import { messageOf } from '@farero/base';
import { checkYamlDepth } from '@farero/manifest/yaml-depth';
import { parse } from 'yaml';
import { reject, type Read } from './definition.ts';
import { Fields, isMap } from './fields.ts';

const MAX_FRONTMATTER_CHARACTERS = 65_536;
const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^---[ \t]*$/m;
const ENTRY_START = /^(?=[a-z][\w-]*:(?:\s|$))/m;
/** The keys that end a description. Any other line belongs to it, such as `user: "Hello"` in an example. */
const KNOWN_KEY =
  /^(name|description|model|color|effort|mode|kind|skills|hooks|memory|mcp-?servers|argument-hint|temperature|disabled?|variant|permission\w*|[\w-]*tools):/i;
/** A later line of a text that was meant as a limit on tools, and is indented or lacks its space. */
const STRAY_LIMIT = /\n[ \t]*((dis)?allowed-?tools|permission(s|Mode)?)[ \t]*:/i;
/** Keys whose value is text even if it looks like a list. */
const TEXT_KEYS = new Set(['name', 'description', 'argument-hint', 'when_to_use']);

export interface Markdown {
  hasFrontmatter: boolean;
  fields: Fields;
  body: string;
}

/** Splits a Markdown file into its YAML frontmatter and its body. */
export function parseMarkdown(content: string, file: string): Read<Markdown> {
  const text = content.replace(/\r\n?/g, '\n');
  const [opening] = OPENING.exec(text) ?? [];
  if (opening === undefined)
    return { ok: true, value: { hasFrontmatter: false, fields: new Fields({}), body: text.trim() } };

  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (closing === null)
    return reject(file, { message: 'The frontmatter is never closed.', fix: 'End it with a --- line.' });
  if (closing.index > MAX_FRONTMATTER_CHARACTERS) {
    const message = `The frontmatter is over the limit of ${MAX_FRONTMATTER_CHARACTERS} characters.`;
    return reject(file, { message, fix: 'Move the detail into the body.' });
  }
  const source = rest.slice(0, closing.index);
  const whole = parseYaml(source);
  const values: Read<Record<string, unknown>> =
    whole instanceof Error ? parseEntries(source, file, countLines(opening) + 1) : { ok: true, value: whole };
  if (!values.ok) return values;
  const body = rest.slice(closing.index + closing[0].length).trim();
  return { ok: true, value: { hasFrontmatter: true, fields: new Fields(values.value), body } };
}

/** Clients also load `description: Use when: ...`, which is not YAML. So a one-line value that fails is taken as text. */
function parseEntries(source: string, file: string, firstLine: number): Read<Record<string, unknown>> {
  const values = new Map<string, unknown>();
  let line = firstLine;
  for (const entry of splitEntries(source)) {
    const parsed = parseEntry(entry);
    if (parsed instanceof Error) {
      const message = `The frontmatter is not valid YAML: ${parsed.message}.`;
      return reject(file, { line, message, fix: 'Close any open quote or bracket, and indent with spaces.' });
    }
    for (const [key, value] of Object.entries(parsed)) {
      if (values.has(key))
        return reject(file, {
          line,
          message: `The frontmatter has ${key} twice.`,
          fix: 'Keep one of the two.',
        });
      values.set(key, value);
    }
    line += countLines(entry);
  }
  return { ok: true, value: Object.fromEntries(values) };
}

function splitEntries(source: string): string[] {
  const entries: string[][] = [];
  for (const piece of source.split(ENTRY_START)) {
    const last = entries.at(-1);
    if (last?.[0]?.startsWith('description:') && !KNOWN_KEY.test(piece)) last.push(piece);
    else entries.push([piece]);
  }
  return entries.map((pieces) => pieces.join(''));
}

function parseEntry(entry: string): Record<string, unknown> | Error {
  const parsed = parseYaml(entry);
  const [, key, text] = /^([\w-]+):(\s.*)/s.exec(entry) ?? [];
  if (key === undefined || text === undefined) return parsed;
  if (!(parsed instanceof Error) && Object.keys(parsed).length === 1) return parsed;
  // A broken list or map may be a grant of tools, which is not to be guessed at.
  const isText = TEXT_KEYS.has(key) || /^[^[{"'\n][^\n]*$/.test(text.trimEnd().replace(/^[ \t]+/, ''));
  return isText && !STRAY_LIMIT.test(text) ? { [key]: text.trim() } : parsed;
}

function parseYaml(source: string): Record<string, unknown> | Error {
  try {
    checkYamlDepth(source);
    const value: unknown = parse(source, { prettyErrors: false, logLevel: 'error' }) ?? {};
    return isMap(value) ? value : new Error('it has no key: value lines');
  } catch (error) {
    return new Error(messageOf(error));
  }
}

function countLines(text: string): number {
  return text.split('\n').length - 1;
}
