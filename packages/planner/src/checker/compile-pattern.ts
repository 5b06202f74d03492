import { RE2JS } from 're2js';

/** Splits a valid pattern into classes, escapes, group openings and single characters. */
const TOKEN =
  /\[(?:\\.|[^\\\]])*\]|\\(?:[pPu]\{[^}]*\}|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u\w{4}|x\w\w|c\w|.)|\(\?(?:<[^=!][^>]*>|.)|./gsu;
/** Lookaround, a group with flags, or a backreference. */
const NEEDS_BACKTRACKING = /^(\(\?[^:<]|\(\?<$|\\[1-9k])/;
/** A token that matches one character out of a set. */
const CHARACTER_SET = /^(\[|\.|\\[^bB])/;
const LONE_SURROGATE = /\p{Surrogate}/u;
/** Every code point but the surrogates. */
const CODE_POINTS = [
  [0, 0xd7ff],
  [0xe000, 0x10ffff],
] as const;

/**
 * Matches a schema's pattern as JavaScript would, but with RE2, in linear time. JavaScript's own engine takes years to
 * find that `^(\w+\s?)*$` does not match a sentence with a full stop. A pattern that RE2 cannot express still uses that
 * engine, under the checker's time limit.
 */
export function compilePattern(pattern: string): { test(text: string): boolean; toString(): string } {
  const native = new RegExp(pattern, 'u');
  let linear: RE2JS | RegExp | undefined;
  return {
    test: (text) =>
      (LONE_SURROGATE.test(text) ? native : (linear ??= compileWithRe2(pattern) ?? native)).test(text),
    // ajv tells patterns apart by this.
    toString: () => native.toString(),
  };
}

function compileWithRe2(pattern: string): RE2JS | undefined {
  const parts = pattern.match(TOKEN) ?? [];
  if (parts.some((part) => NEEDS_BACKTRACKING.test(part))) return undefined;
  const source = parts.map((part) =>
    CHARACTER_SET.test(part) ? expandSet(part) : part.startsWith('(') ? '(?:' : part,
  );
  try {
    // RE2 would read a count with a leading zero as plain text.
    return RE2JS.compile(
      source.join('').replace(/(?<!\\x)\{[\d,]+\}/g, (count) => count.replace(/\b0+(?=\d)/g, '')),
    );
  } catch {
    // RE2 refuses a repeat count above 1,000.
    return undefined;
  }
}

const expandedSets = new Map<string, string>();
let alphabets: string[] | undefined;

/** The engines disagree on `\s`, `.` and more, so a set is given to RE2 as the ranges that JavaScript finds in it. */
function expandSet(set: string): string {
  const known = expandedSets.get(set);
  if (known !== undefined) return known;
  alphabets ??= CODE_POINTS.flatMap(([first, last]) => listCharacters(first, last));
  const run = new RegExp(`${set}+`, 'gu');
  const ranges: [first: number, last: number][] = [];
  for (const text of alphabets.flatMap((alphabet) => alphabet.match(run) ?? [])) {
    const first = text.codePointAt(0) ?? 0;
    const last = first + text.length / (first > 0xffff ? 2 : 1) - 1;
    const previous = ranges.at(-1);
    if (previous?.[1] === first - 1) previous[1] = last;
    else ranges.push([first, last]);
  }
  const members = ranges.map((range) => range.map((point) => `\\x{${point.toString(16)}}`).join('-'));
  const source = members.length === 0 ? '[^\\x00-\\x{10ffff}]' : `[${members.join('')}]`;
  expandedSets.set(set, source);
  return source;
}

/** The characters from `first` to `last`, in strings that each hold only characters of one width. */
function listCharacters(first: number, last: number): string[] {
  const SIZE = 0x800;
  return Array.from({ length: (last + 1 - first) / SIZE }, (_, index) => {
    const points: number[] = [];
    for (let offset = 0; offset < SIZE; offset++) points.push(first + index * SIZE + offset);
    return String.fromCodePoint(...points);
  });
}
