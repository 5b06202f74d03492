import { formatDiagnostic, pageOf, type Diagnostic } from '@farero/base';
import { blank, bold, dim, line, paragraph, red, yellow, type Block } from '../output/blocks.ts';

const MAX_EXCERPT_WIDTH = 120;

export function diagnosticLines(diagnostics: readonly Diagnostic[]): Block[] {
  return diagnostics.map((diagnostic) => {
    const colour = diagnostic.severity === 'error' ? red : yellow;
    return line(colour(formatDiagnostic(diagnostic)));
  });
}

/** The line at fault, counted from 1, between its neighbours. */
export function excerpt(source: readonly string[] = [], at = 0): Block[] {
  if (source[at - 1] === undefined) return [];
  const rows = [at - 1, at, at + 1].flatMap((number) => {
    const whole = source[number - 1];
    if (whole === undefined) return [];
    const { text, nextOffset } = pageOf(whole.slice(0, 4 * MAX_EXCERPT_WIDTH), 0, MAX_EXCERPT_WIDTH);
    const shown = text.replaceAll('\t', '  ') + (nextOffset === undefined ? '' : '…');
    const gutter = `${String(number).padStart(String(at + 1).length)} | `;
    return number === at ? line(bold('  > '), dim(gutter), shown) : line(dim(`    ${gutter}${shown}`));
  });
  return [...rows, blank];
}

export function warning(message: string): Block {
  return paragraph(message, { label: bold(yellow('warning: ')) });
}
