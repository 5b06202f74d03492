import { FareroError, formatDiagnostic, type Diagnostic } from '@farero/base';

/** Names the first error in its message, and carries every diagnostic in its details. */
export function invalidPackage(diagnostics: Diagnostic[], subject = 'The package'): FareroError {
  const [first, ...others] = diagnostics.filter(({ severity }) => severity === 'error');
  const cause = first === undefined ? '' : ` ${formatDiagnostic({ ...first, fix: undefined })}`;
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return new FareroError('invalid', 'invalid-package', `${subject} is invalid.${cause}${more}`, {
    hint: first?.fix ?? 'Check it with farero plugins validate.',
    details: { diagnostics },
  });
}
