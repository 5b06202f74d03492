import { formatDiagnostic, type Diagnostic } from '@farero/base';
import { bold, line, paragraph, red, yellow, type Block } from '../output/blocks.ts';

export function diagnosticLines(diagnostics: readonly Diagnostic[]): Block[] {
  return diagnostics.map((diagnostic) => {
    const colour = diagnostic.severity === 'error' ? red : yellow;
    return line(colour(formatDiagnostic(diagnostic)));
  });
}

export function warning(message: string): Block {
  return paragraph(message, { label: bold(yellow('warning: ')) });
}
