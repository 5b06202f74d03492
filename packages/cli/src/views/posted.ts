import { figure, plural } from '@farero/base';
import type { Posted } from '@farero/sdk';
import { line, type Block } from '../output/blocks.ts';
import { warning } from './diagnostics.ts';
import { commandLine } from './next-steps.ts';

export function postedView({ id, review, findings }: Posted): Block[] {
  if (findings === undefined) return [line(`The review of run ${id} was posted before: ${review}`)];
  const { inline, inBody, repeated, leftOut } = findings;
  const again = repeated.length === 0 ? '' : `, ${figure(repeated.length)} posted before`;
  const lacking = `${plural(leftOut.length, 'finding')} did not fit. Read them all: ${commandLine(`runs findings ${id}`)}`;
  return [
    line(`Posted ${review}`),
    line(
      `Findings: ${figure(inline.length)} in comments, ${figure(inBody.length)} in the review's body${again}`,
    ),
    ...(leftOut.length === 0 ? [] : [warning(lacking)]),
  ];
}
