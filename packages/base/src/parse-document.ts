import { visit } from 'jsonc-parser';
import { quote, type Diagnostic, type Rejected } from './diagnostic.ts';
import { fromPointer } from './pointer.ts';
import { explainSyntaxError } from './syntax-error.ts';
import { countCharacters, decodeText } from './text.ts';

const MAX_DEPTH = 64;
// Every error below a key repeats that key in its pointer.
const MAX_KEY_LENGTH = 256;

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
}

interface Node {
  line: number;
  value: unknown;
  members?: Map<string, Node>;
}

/** Parses JSON, stopping at the first fault: what a parser says after one is mostly noise. */
export function parseDocument(
  bytes: Uint8Array,
  { file, comments = false }: ParseOptions,
): { ok: true; document: JsonDocument } | Rejected {
  const decoded = decodeText(bytes, file);
  if (!decoded.ok) return decoded;
  try {
    const root = parseTree(decoded.text, comments);
    return { ok: true, document: { file, value: root.value, lineOf: (pointer) => lineOf(root, pointer) } };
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
function parseTree(text: string, comments: boolean): Node {
  let root: Node = { line: 1, value: undefined };
  const open: Node[] = [];
  let key: { name: string; line: number } | undefined;

  const add = (value: unknown, line: number): Node => {
    const node: Node = { line: key?.line ?? line, value };
    const parent = open.at(-1);
    if (parent === undefined) root = node;
    else (parent.members ??= new Map()).set(key?.name ?? String(parent.members.size), node);
    key = undefined;
    return node;
  };
  const begin = (empty: object, line: number): void => {
    if (open.push(add(empty, line)) <= MAX_DEPTH) return;
    const message = `The document is nested more than ${MAX_DEPTH} levels deep.`;
    throw new Stop({ code: 'too-deep', line, message, fix: 'Flatten it.' });
  };
  const end = (): void => {
    const node = open.pop();
    if (node?.members === undefined) return;
    const entries = Array.from(node.members, ([name, { value }]) => [name, value] as const);
    node.value = Array.isArray(node.value) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  };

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
        checkKey(name, key.line, open.at(-1));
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

function checkKey(name: string, line: number, parent: Node | undefined): void {
  if (countCharacters(name) > MAX_KEY_LENGTH) {
    const message = `The key ${quote(name)} is over the limit of ${MAX_KEY_LENGTH} characters.`;
    throw new Stop({ code: 'key-too-long', line, message, fix: 'Shorten it.' });
  }
  const first = parent?.members?.get(name);
  if (first === undefined) return;
  const message = `The key ${quote(name)} is already set on line ${first.line}.`;
  throw new Stop({ code: 'duplicate-key', line, message, fix: 'Keep one of the two.' });
}

function lineOf(root: Node, pointer: string): number {
  let node = root;
  for (const step of fromPointer(pointer)) {
    const member = node.members?.get(step);
    if (member === undefined) break;
    node = member;
  }
  return node.line;
}
