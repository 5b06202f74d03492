import type { RuleId } from '../rules.ts';

/** A place where one version of a file breaks a rule. */
export interface Hit {
  rule: RuleId;
  /** Counted from 1. */
  line: number;
  lastLine: number;
  /** What matched, to recognise the hit in another version. It can be a secret, so no report shows it. */
  text: string;
}

export function findHits(rule: RuleId, text: string, pattern: RegExp): Hit[] {
  let [line, counted] = [1, 0];
  return Array.from(text.matchAll(pattern), ({ 0: match, index }) => {
    line += countBreaks(text.slice(counted, index));
    counted = index;
    return { rule, line, lastLine: line + countBreaks(match), text: match.trim() };
  });
}

export function countBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count += 1;
  return count;
}
