export type Unit = 'ms' | 'MB' | 'bytes';

/** One row of the report: a median of ours beside the median that it is compared with. */
export interface Figure {
  what: string;
  unit: Unit;
  ours: number;
  against: { name: string; value: number };
  /** The largest ratio of ours to the other that meets the target. Absent where a figure is only reported. */
  atMost?: number;
}

const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const HEADING = ['| Measure | farero | Against | Ratio | Target |', '| --- | --- | --- | --- | --- |'];

/** A row of a Markdown table. */
export function formatFigure({ what, unit, ours, against, atMost }: Figure): string {
  const amount = (value: number): string => `${threeDigits.format(value)} ${unit}`;
  const ratio = ours / against.value;
  const target = atMost === undefined ? '' : `${atMost}, ${ratio <= atMost ? 'met' : 'MISSED'}`;
  const cells = [what, amount(ours), `${against.name}: ${amount(against.value)}`, ratio.toFixed(2), target];
  return `| ${cells.join(' | ')} |`;
}
