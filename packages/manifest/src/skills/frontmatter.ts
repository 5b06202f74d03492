import { countCharacters, messageOf, type JsonDocument, type Rejected } from '@farero/base';
import { isMap, isScalar, LineCounter, parseDocument, type ErrorCode, type YAMLMap } from 'yaml';
import { rejectAt } from '../findings.ts';
import { MAX_FRONTMATTER_CHARACTERS } from '../limits.ts';
import { checkYamlDepth } from './yaml-depth.ts';

const OPENING = /^---[ \t]*\n/;
const CLOSING = /\n---[ \t]*(\n|$)/;
/** A control character, or a no-break space after a key. The YAML parser's errors for these are confusing. */
const INVISIBLE_CHAR = /[^\P{Cc}\t\n]|^[\w-]+:\u00a0/mu;

const QUOTE_IT = 'Put the value in double quotes if it holds ": " or starts with a symbol.';
const FIXES: Partial<Record<ErrorCode, string>> = {
  DUPLICATE_KEY: 'Keep one of the two.',
  TAB_AS_INDENT: 'Indent with spaces.',
  MISSING_CHAR: 'Close any open quote or bracket, and indent the later lines of a long value.',
};

export interface Frontmatter extends JsonDocument {
  /** YAML took the end of the description for a comment, as in `Fixes issue #12`. */
  descriptionIsCut: boolean;
}

type Parsed = { ok: true; frontmatter: Frontmatter } | Rejected;

/** Parses the YAML between a skill's `---` lines. */
export function parseFrontmatter(content: string, file: string): Parsed {
  // YAML counts a lone CR as a line break too.
  const text = content.replaceAll('\r', '\n');
  if (!OPENING.test(text)) {
    const fix = 'Make --- the very first line, with name and description below it.';
    return reject(file, 1, 'The file does not start with a --- line.', fix);
  }
  const end = text.search(CLOSING);
  if (end < 0) return reject(file, 1, 'The frontmatter is never closed.', 'End it with a --- line.');
  // With its opening line, which is YAML too, so that line numbers are those of the file.
  const source = text.slice(0, end + 1);
  if (countCharacters(source) > MAX_FRONTMATTER_CHARACTERS) {
    const message = `The frontmatter is over the limit of ${MAX_FRONTMATTER_CHARACTERS} characters.`;
    return reject(file, 1, message, 'Move the detail into the body.');
  }

  const stray = INVISIBLE_CHAR.exec(source);
  if (stray !== null) {
    const what = stray[0].endsWith('\u00a0')
      ? 'a no-break space where YAML needs a plain one'
      : 'a control character';
    const line = source.slice(0, stray.index).split('\n').length;
    return reject(file, line, `The frontmatter has ${what}.`, 'Retype the line.');
  }

  return parseYaml(source, file);
}

function parseYaml(source: string, file: string): Parsed {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  try {
    checkYamlDepth(source);
    const yaml = parseDocument(source, { lineCounter, prettyErrors: false, logLevel: 'error' });
    const { contents } = yaml;
    const [error] = yaml.errors;
    if (error !== undefined) {
      const message = `The frontmatter is not valid YAML: ${error.message}.`;
      const line = lineAt(Math.min(error.pos[0], source.length - 1));
      return reject(file, line, message, FIXES[error.code] ?? QUOTE_IT);
    }
    if (!isMap(contents))
      return reject(file, 2, 'The frontmatter has no keys.', 'Write name: and description: lines.');

    const lineOf = (pointer: string): number => lineAt(offsetOfKey(contents, pointer.split('/')[1]));
    const descriptionIsCut = endsInComment(contents.get('description', true));
    return { ok: true, frontmatter: { file, value: yaml.toJS(), lineOf, descriptionIsCut } };
  } catch (error) {
    // The library also throws, for an alias that is unknown, or that multiplies without bound.
    return reject(file, 1, `The frontmatter is not valid YAML: ${messageOf(error)}.`, QUOTE_IT);
  }
}

function reject(file: string, line: number, message: string, fix: string): Rejected {
  return rejectAt({ file, line }, { code: 'invalid-frontmatter', message, fix });
}

function offsetOfKey(map: YAMLMap.Parsed, name: string | undefined): number {
  return map.items.find(({ key }) => isScalar(key) && key.source === name)?.key.range[0] ?? 0;
}

// A deliberate comment has a space after its #.
function endsInComment(node: unknown): boolean {
  return isScalar(node) && node.type === 'PLAIN' && /^\S/.test(node.comment ?? '');
}
