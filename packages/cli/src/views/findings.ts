import {
  closedFindings,
  countWords,
  placeWords,
  raisedByWords,
  standingFindings,
  type FindingView,
} from '@farero/sdk';
import {
  bold,
  dim,
  line,
  paragraph,
  red,
  spaced,
  table,
  yellow,
  type Block,
  type Text,
} from '../output/blocks.ts';

/** Those that stand come first and in full. A duplicate shows only in who raised the finding that it repeats. */
export function findingsView(findings: FindingView[]): Block[] {
  const closed = closedFindings(findings).flatMap((finding) => [
    line(dim(`${finding.id} ${finding.status}  `), finding.title, dim(`  ${placeWords(finding)}`)),
    ...(finding.reason === undefined ? [] : [paragraph(finding.reason, { indent: 2, style: 'dim' })]),
  ]);
  return spaced([
    ...standingFindings(findings).map(findingView),
    ...(closed.length > 0 ? [closed] : []),
    [line(countWords(findings))],
  ]);
}

function findingView(finding: FindingView): Block[] {
  const { id, title, detail, suggestion, status, reason } = finding;
  return [
    line(bold(id), ' ', severityWord(finding), '  ', bold(title)),
    table([[placeWords(finding), dim(`${status}; raised by ${raisedByWords(finding)}`)]], { indent: 2 }),
    paragraph(detail, { indent: 2 }),
    ...(suggestion === undefined
      ? []
      : [line(dim('  Suggested lines:')), paragraph(suggestion, { indent: 4 })]),
    ...(reason === undefined ? [] : [paragraph(reason, { indent: 2, label: dim('Verdict: ') })]),
  ];
}

function severityWord({ severity }: FindingView): Text {
  return { critical: red, high: red, medium: yellow, low: dim }[severity](severity);
}
