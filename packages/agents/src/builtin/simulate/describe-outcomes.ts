import { blockQuote, nameOf, type Outcome } from '../shared/team.ts';

export function describeOutcomes(outcomes: Outcome[]): string {
  return outcomes
    .map((outcome) =>
      'report' in outcome
        ? `${nameOf(outcome)} reported:\n\n${blockQuote(outcome.report)}`
        : `${nameOf(outcome)} ${outcome.problem}`,
    )
    .join('\n\n');
}
