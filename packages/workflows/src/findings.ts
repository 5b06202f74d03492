/** The most serious first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export const VERDICTS = ['confirmed', 'dismissed', 'duplicate', 'fixed'] as const;

export type Severity = (typeof SEVERITIES)[number];
export type Verdict = (typeof VERDICTS)[number];
export type FindingStatus = Verdict | 'unconfirmed';

/** Whether a finding still asks for action. */
export function stands({ status }: { status: FindingStatus }): boolean {
  return status === 'confirmed' || status === 'unconfirmed';
}

/** Sorts the most serious first. */
export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

/** Where a finding points. The host has checked that the place exists. */
export interface FindingPlace {
  /** From the top of the repository. */
  file: string;
  line: number;
  endLine?: number;
  /** The change deletes the file, so the lines are those of the merge base. */
  deleted?: true;
  fingerprint: string;
  passage: Passage;
}

/** Digests of a line with its file's name, and of its neighbours. They find it again in another version of the file. */
export interface Passage {
  line: string;
  before: string;
  after: string;
}

/** What an agent wrote about a finding. It is stored as JSON, apart from the event. */
export interface FindingWords {
  title: string;
  detail: string;
  suggestion?: string;
}

/** What decisions need to know of a finding. In a list of a run's findings, `f1` has index 0. */
export interface FindingState {
  severity: Severity;
  status: FindingStatus;
  of?: string;
}

export function findingId(index: number): string {
  return `f${index + 1}`;
}

/** -1 for a text that is no finding's id. */
export function findingIndex(id: string): number {
  return /^f[1-9]\d*$/.test(id) ? Number(id.slice(1)) - 1 : -1;
}

/**
 * For each finding, the index of the one that it counts towards: its own, unless it is a duplicate. If f3 repeats f2,
 * and f2 was later found to repeat f1, that is 0 for all three. The rules let no duplicates form a circle.
 */
export function originalsOf(findings: readonly FindingState[]): number[] {
  const originals = findings.map(({ of }, index) => (of === undefined ? index : findingIndex(of)));
  const next = (index: number): number => originals[index] ?? index;
  for (const index of originals.keys()) {
    let original = index;
    // Each step skips a link for good, so a long chain is walked only once.
    while (next(original) !== original) original = originals[original] = next(next(original));
    originals[index] = original;
  }
  return originals;
}

/** The ids of the findings that stand and are this serious, by their own severity or by that of a duplicate. */
export function standingFrom(findings: readonly FindingState[], threshold: Severity): string[] {
  const originals = originalsOf(findings);
  const serious = new Set(
    findings.flatMap(({ severity }, index) => (isAtLeast(severity, threshold) ? originals[index] : [])),
  );
  return findings.flatMap((finding, index) =>
    serious.has(index) && stands(finding) ? findingId(index) : [],
  );
}
