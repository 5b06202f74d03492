import { plural } from '@farero/base';
import { structuredPatch } from 'diff';
import type { Fact } from './fact.ts';

/** One thing that two runs do not share. `before` or `after` is absent if that run does not have it. */
export interface Difference {
  section: Fact['section'];
  subject: string;
  before?: string;
  after?: string;
  /** The hunks of a unified diff. Only for a text, and absent if that is too long or too much changed. */
  patch?: string;
}

const MAX_VALUE_LENGTH = 200;
const MAX_TEXT_LENGTH = 2 ** 21;
const MAX_PATCH_LENGTH = 2 ** 18;
/** A diff costs the length of the texts times the number of changed lines. */
const DIFF_LIMITS = { maxEditLength: 2000, timeout: 2000 };

export function compareFacts(first: Fact[], second: Fact[]): Difference[] {
  const byKey = (facts: Fact[]): Map<string, Fact> =>
    new Map(facts.map((fact) => [`${fact.section} ${fact.subject}`, fact]));
  const [a, b] = [byKey(first), byKey(second)];
  return [...new Map([...a, ...b])].flatMap(([key, { section, subject, isText }]) => {
    const [before, after] = [a.get(key)?.value, b.get(key)?.value];
    if (before === after) return [];
    const needsPatch = isText ?? [before, after].some((value) => value !== undefined && !isShort(value));
    const patch = needsPatch ? patchOf(before ?? '', after ?? '') : undefined;
    return {
      section,
      subject,
      ...(before !== undefined && { before: shorten(before) }),
      ...(after !== undefined && { after: shorten(after) }),
      ...(patch && { patch }),
    };
  });
}

function isShort(value: string): boolean {
  return value.length <= MAX_VALUE_LENGTH && !value.includes('\n');
}

function shorten(value: string): string {
  return isShort(value) ? value : plural(value.length, 'character');
}

function patchOf(before: string, after: string): string | undefined {
  if (Math.max(before.length, after.length) > MAX_TEXT_LENGTH) return undefined;
  // Add a last line end, or the diff would say "No newline at end of file" of texts that are not files.
  const end = [before, after].every((text) => text === '' || text.endsWith('\n')) ? '' : '\n';
  const hunks = structuredPatch('', '', before && before + end, after && after + end, '', '', {
    ...DIFF_LIMITS,
    context: 3,
  })?.hunks;
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const patch = hunks
    ?.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...lines,
    ])
    .join('\n');
  return patch !== undefined && patch.length <= MAX_PATCH_LENGTH ? patch : undefined;
}
