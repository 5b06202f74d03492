import { visit } from 'jsonc-parser';
import { quote, type Diagnostic, type Rejected } from './diagnostic.ts';
import { LineIndex } from './line-index.ts';
import { toPointer } from './pointer.ts';
import { explainSyntaxError } from './syntax-error.ts';
import { countCharacters, decodeText } from './text.ts';
import { figure } from './words.ts';

const MAX_DEPTH = 64;
// Keys are limited because every error below one repeats it in its pointer.
const MAX_KEY_LENGTH = 256;
// As many as a file of 1 MiB can hold. A schema may find several errors in each.
const MAX_VALUES = 2 ** 19;

/** Parsed JSON that remembers where each value was written. */
export interface JsonDocument {
  readonly file: string;
  readonly value: unknown;
  /** The line of the value at a JSON Pointer, or of its nearest ancestor if it is absent. */
  lineOf(pointer: string): number;
}

export interface ParseOptions {
  /** The name that diagnostics give the file. */
  file: string;
  /** Accept comments and trailing commas. Default: false. */
  comments?: boolean;
  /** Objects and lists count too. Default: 524,288. */
  maxValues?: number;
}

/** An object or a list that is being read. */
interface Container {
  value: object;
  /** In the `LineIndex`. */
  number: number;
}

/** Parses JSON, stopping at the first fault: what a parser says after one is mostly noise. */
export function parseDocument(
  bytes: Uint8Array,
  { file, comments = false, maxValues = MAX_VALUES }: ParseOptions,
): { ok: true; document: JsonDocument } | Rejected {
  const decoded = decodeText(bytes, file);
  if (!decoded.ok) return decoded;
  try {
    const lines = new LineIndex();
    const value = parseValue(decoded.text, lines, { comments, maxValues });
    return { ok: true, document: { file, value, lineOf: (pointer) => lines.lineOf(pointer) } };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return { ok: false, diagnostics: [{ severity: 'error', file, ...error.problem }] };
  }
}

/** Throwing is the only way to stop jsonc-parser's visitor. */
class Stop extends Error {
  readonly problem: Omit<Diagnostic, 'severity' | 'file'>;

  constructor(problem: Stop['problem']) {
    super(problem.message);
    this.problem = problem;
  }
}

// The library's own `parse` lets a `__proto__` key set the prototype, and recurses without a limit.
function parseValue(
  text: string,
  lines: LineIndex,
  { comments, maxValues }: Required<Omit<ParseOptions, 'file'>>,
): unknown {
  let root: unknown;
  const open: Container[] = [];
  let key: { name: string; line: number } | undefined;

  const add = (value: unknown, line: number): number => {
    const parent = open.at(-1)?.value;
    if (parent === undefined) root = value;
    else if (key === undefined) (parent as unknown[]).push(value);
    else
      Object.defineProperty(parent, key.name, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
    const number = lines.add(key?.line ?? line, key?.name);
    key = undefined;
    if (number < maxValues) return number;
    const message = `The document has more than ${figure(maxValues)} values.`;
    throw new Stop({ code: 'too-many-values', line, message, fix: 'Shorten it.' });
  };
  const begin = (value: object, line: number): void => {
    if (open.push({ value, number: add(value, line) }) <= MAX_DEPTH) return;
    const message = `The document is nested more than ${MAX_DEPTH} levels deep.`;
    throw new Stop({ code: 'too-deep', line, message, fix: 'Flatten it.' });
  };
  const end = (): void => lines.close(open.pop()?.number ?? 0);

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, row) => begin({}, row + 1),
      onArrayBegin: (_offset, _length, row) => begin([], row + 1),
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue: (value, _offset, _length, row) => void add(value, row + 1),
      onObjectProperty: (name, _offset, _length, row) => {
        key = { name, line: row + 1 };
        checkKey(name, key.line, open.at(-1), lines);
      },
      onError: (error, offset, length, row) => {
        const explanation = explainSyntaxError(
          error,
          text.slice(offset, offset + length),
          text.slice(0, offset),
        );
        throw new Stop({ code: 'invalid-json', line: row + 1, ...explanation });
      },
    },
    { disallowComments: !comments, allowTrailingComma: comments },
  );
  return root;
}

function checkKey(name: string, line: number, parent: Container | undefined, lines: LineIndex): void {
  if (countCharacters(name) > MAX_KEY_LENGTH) {
    const message = `The key ${quote(name)} is over the limit of ${MAX_KEY_LENGTH} characters.`;
    throw new Stop({ code: 'key-too-long', line, message, fix: 'Shorten it.' });
  }
  if (parent === undefined || !Object.hasOwn(parent.value, name)) return;
  lines.close(parent.number);
  const message = `The key ${quote(name)} is already set on line ${lines.lineOf(toPointer([name]), parent.number)}.`;
  throw new Stop({ code: 'duplicate-key', line, message, fix: 'Keep one of the two.' });
}
