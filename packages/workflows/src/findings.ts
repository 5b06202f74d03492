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

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}
