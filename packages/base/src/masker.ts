import { inspect } from 'node:util';
import { CUT_MARK } from './page.ts';
import { spell } from './printable.ts';
import { secretsIn } from './secret-variables.ts';

/** A shorter line of a secret, such as a brace, would be found in any text. */
const MIN_LINE_LENGTH = 16;
/** A start or an end of this length is masked wherever it stands. A vendor's prefix, as `sk-ant-api03-`, is shorter. */
const MIN_PIECE_LENGTH = 20;
/** Beside a cut, a shorter piece gives nothing away, and much honest text looks like one. */
const MIN_CUT_PIECE_LENGTH = 3;

interface Span {
  start: number;
  end: number;
}

/** Replaces the secrets that it has been told with `[NAME]`. It catches accidents, not a secret that is disguised. */
export class Masker {
  /** From each way of writing a secret to its mark. */
  readonly #marks: Map<string, string>;

  /** Starts with the secrets that `other` has now. */
  constructor(other?: Masker) {
    this.#marks = new Map(other ? other.#marks : []);
  }

  /** Treats any value as a secret, however short. One that is already known keeps its first name. */
  add(name: string, value: string): void {
    for (const form of [...formsOf(value), ...formsOf(value.trim())]) {
      if (form !== '' && !this.#marks.has(form)) this.#marks.set(form, `[${name}]`);
    }
  }

  /** Adds the secrets among `env`. `passedNames` are those that the person passes on by name, as with `passEnv`. */
  addVariables(env: Readonly<Record<string, string | undefined>>, passedNames: readonly string[] = []): void {
    for (const [name, value = ''] of Object.entries(env)) {
      for (const secret of secretsIn(name, value, passedNames.includes(name))) this.add(name, secret);
    }
  }

  /** Also masks what a cut has left of a secret: beside a `CUT_MARK`, and at the end of a text that `isCut`. */
  mask(text: string, { isCut = false } = {}): string {
    if (this.#marks.size === 0) return text;
    const spans = [...this.#marks].flatMap(([form, mark]) =>
      [...findStarts(text, form, isCut), ...findEnds(text, form)].map((span) => ({ ...span, mark })),
    );
    spans.sort((a, b) => a.start - b.start || b.end - a.end);

    let [shown, from] = ['', 0];
    for (const { start, end, mark } of spans) {
      // Secrets that overlap share one mark, so that neither leaves a remnant.
      if (start >= from) shown += text.slice(from, start) + mark;
      from = Math.max(from, end);
    }
    return shown + text.slice(from);
  }

  /** Masks each string and each property name in a JSON value. Masking its text could break the syntax. */
  maskJson<T>(value: T): T {
    if (this.#marks.size === 0) return value;
    if (typeof value === 'string') return this.mask(value) as T;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item: unknown) => this.maskJson(item)) as T;
    const entries = Object.entries(value as Record<string, unknown>);
    return Object.fromEntries(entries.map(([name, item]) => [this.mask(name), this.maskJson(item)])) as T;
  }
}

/** The ways in which programs print a secret without meaning to. */
export function formsOf(secret: string): string[] {
  const json = escapeJson(secret);
  return [
    secret,
    json,
    // A JSON document, logged as a string.
    escapeJson(json),
    json.replaceAll('/', '\\/'),
    json.replace(/[^ -~]/g, spell),
    inspect(secret, { breakLength: Infinity, maxStringLength: null }).slice(1, -1),
    encodeURIComponent(secret.toWellFormed()),
    Buffer.from(secret).toString('base64').replace(/=+$/, ''),
    ...secret.split(/\r?\n/).filter((line) => line.length >= MIN_LINE_LENGTH),
  ];
}

function escapeJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** Where `text` holds `form`, or a start of it that is long or cut off. A match that fails is short, so the time is linear. */
function* findStarts(text: string, form: string, isCut: boolean): Generator<Span> {
  const anchor = form.slice(0, MIN_CUT_PIECE_LENGTH);
  for (let start = text.indexOf(anchor); start !== -1;) {
    let end = start + anchor.length;
    while (end < text.length && text[end] === form[end - start]) end += 1;
    const isAtCut = text[end] === CUT_MARK || (isCut && end === text.length);
    const counts = isAtCut || end - start >= Math.min(form.length, MIN_PIECE_LENGTH);
    if (counts) yield { start, end };
    start = text.indexOf(anchor, counts ? end : start + 1);
  }
}

/** As `findStarts`, for the ends of `form`. It looks back no further than the span before. */
function* findEnds(text: string, form: string): Generator<Span> {
  const anchor = form.slice(-MIN_CUT_PIECE_LENGTH);
  let floor = 0;
  for (let at = text.indexOf(anchor); at !== -1; at = text.indexOf(anchor, at + 1)) {
    const end = at + anchor.length;
    const isEnough = (start: number): boolean => end - start >= Math.min(form.length, MIN_PIECE_LENGTH);
    let start = at;
    while (start > 0 && text[start - 1] === form[form.length - (end - start) - 1]) {
      if (start <= floor && isEnough(start)) break;
      start -= 1;
    }
    if (text[start - 1] !== CUT_MARK && !isEnough(start)) continue;
    yield { start, end };
    floor = end;
  }
}
