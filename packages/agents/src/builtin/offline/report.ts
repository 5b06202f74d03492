// A member's report is all that its lead gets, so `parseReview` reads back what `formatReview` writes.
import type { Change } from './change.ts';
import { RULES, type Rule, type RuleId } from './rules.ts';

const TITLE = '# Rule-based review';
const NOT_REVIEWED = '# Nothing was reviewed';
const INCOMPLETE = '**This review is incomplete**';
const GAPS = '## Not covered';
const SKIPPED = '## Skipped';
const FOOTER = [
  '---',
  '',
  'Written by the offline agent: five fixed rules and no model. It does not judge',
  'logic or design, and it skips binary files.',
].join('\n');
export const MAX_FINDINGS_PER_RULE = 100;
const MAX_SKIPPED_LISTED = 100;

export interface Finding {
  rule: RuleId;
  /** Already escaped. */
  path: string;
  line: number;
  /** In a merged review, who found it. */
  credit?: string;
}

export interface Review {
  findings: Finding[];
  /** One line for each thing that the review misses. */
  gaps: string[];
}

export function formatReview(change: Change, review: Review, appendices: string[] = []): string {
  const findings = [...new Map(review.findings.map((finding) => [keyOf(finding), finding])).values()];
  const gaps = [...review.gaps];
  const sections = RULES.flatMap((rule) => {
    const found = findings.filter((finding) => finding.rule === rule.id).sort(byPlace);
    if (found.length === 0) return [];
    const unlisted = found.length - MAX_FINDINGS_PER_RULE;
    if (unlisted > 0) gaps.push(`${rule.title}: ${unlisted} more than are listed here.`);
    return [
      headingOf(rule),
      rule.advice,
      found.slice(0, MAX_FINDINGS_PER_RULE).map(formatFinding).join('\n'),
    ];
  });
  const summary = summarise(change, findings.length, review.gaps.length === 0);
  const missed = gaps.length === 0 ? [] : [GAPS, gaps.map((gap) => `- ${gap}`).join('\n')];
  const parts = [summary, ...sections, ...missed, ...formatSkipped(change), ...appendices];
  return [TITLE, ...parts, FOOTER].join('\n\n');
}

export function formatNotReviewed(reason: string): string {
  return [NOT_REVIEWED, reason, FOOTER].join('\n\n');
}

/** Whether one of the reports above says that the review missed something that the rules can read. */
export function isIncomplete(report: string): boolean {
  return report.startsWith(NOT_REVIEWED) || report.startsWith(`${TITLE}\n\n${INCOMPLETE}`);
}

/** Undefined for any text that `formatReview` did not write, such as a real model's report. */
export function parseReview(report: string): Review | undefined {
  if (!report.startsWith(`${TITLE}\n`) || !report.trimEnd().endsWith(FOOTER)) return undefined;
  const review: Review = { findings: [], gaps: [] };
  let heading = '';
  for (const text of report.split('\n')) {
    if (text.startsWith('## ')) heading = text;
    if (!text.startsWith('- ') || heading === SKIPPED) continue;
    const rule = RULES.find((candidate) => headingOf(candidate) === heading);
    const [, path, line] = /^- `([^`]+):(\d+)`/.exec(text) ?? [];
    if (rule === undefined || path === undefined) review.gaps.push(text.slice(2));
    else review.findings.push({ rule: rule.id, path, line: Number(line) });
  }
  return review;
}

export function keyOf({ rule, path, line }: Finding): string {
  return `${rule} ${line} ${path}`;
}

/** Escapes what could end a line or a code span, or steer a terminal. */
export function escapeText(text: string): string {
  return text.replace(
    /[`\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (sign) => `\\u{${sign.charCodeAt(0).toString(16)}}`,
  );
}

function formatSkipped({ skipped }: Change): string[] {
  if (skipped.length === 0) return [];
  const names = skipped
    .slice(0, MAX_SKIPPED_LISTED)
    .map(({ path }) => `- \`${escapeText(path.toString())}\``);
  if (skipped.length > names.length) names.push(`- and ${skipped.length - names.length} more`);
  return [
    SKIPPED,
    'Not reviewed: the rules read no binary or UTF-16 file, link or nested repository.',
    names.join('\n'),
  ];
}

function summarise({ base, files, skipped, isLastCommit }: Change, found: number, complete: boolean): string {
  const against =
    base === undefined ? 'with no commit to compare with' : `compared with ${base.slice(0, 12)}`;
  const scope = `${count(files.length, 'changed file')}${isLastCommit ? ' of the last commit' : ''}, ${against}`;
  if (files.length === 0 && skipped.length > 0)
    return `**Nothing was reviewed**: ${count(skipped.length, 'changed file')} skipped, ${against}.`;
  const others = skipped.length === 0 ? '' : ` ${count(skipped.length, 'other file')} skipped.`;
  if (complete) return `${found === 0 ? 'No findings' : count(found, 'finding')} in ${scope}.${others}`;
  const soFar = found === 0 ? '' : ` ${count(found, 'finding')} so far.`;
  return `${INCOMPLETE}: see "Not covered" below.${soFar}\nIt concerns ${scope}.${others}`;
}

function headingOf({ title, severity }: Rule): string {
  return `## ${title} (${severity})`;
}

function formatFinding({ path, line, credit }: Finding): string {
  return `- \`${path}:${line}\`${credit === undefined ? '' : ` (${credit})`}`;
}

function byPlace(a: Finding, b: Finding): number {
  return a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1;
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
