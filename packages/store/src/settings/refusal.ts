import { FareroError, type Diagnostic } from '@farero/base';

/** The error for a settings file that cannot be used. Its message is the first diagnostic, and `details` has all. */
export function refuseSettings(diagnostics: Diagnostic[]): FareroError {
  const [first] = diagnostics;
  if (first === undefined) throw new Error('A refusal needs a diagnostic.');
  const place = first.line === undefined ? first.file : `${first.file}:${first.line}`;
  const others = diagnostics.length > 1 ? ` (The first of ${diagnostics.length} problems.)` : '';
  return new FareroError('refused', 'invalid-settings', `${place}: ${first.message}${others}`, {
    hint: first.fix ?? 'Correct the file.',
    details: { diagnostics },
  });
}
