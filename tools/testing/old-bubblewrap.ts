import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from '@farero/sandbox';

/**
 * Puts a `bwrap` with no overlays in `folder`, for the front of a PATH. It is the machine's own, made to reject their
 * option as releases before 0.11 do. FARERO_TEST_OLD_BWRAP names a real old one to use instead.
 */
export function installOldBubblewrap(folder: string): void {
  const { FARERO_TEST_OLD_BWRAP: old } = process.env;
  const options = `4< <(exec sed -z 's/^--overlay-src$/--no-such-option/' <&4 3<&- 5<&- 7<&-)`;
  const line = old ? `'${old}' "$@"` : `'${findProgram('bwrap', process.env) ?? 'bwrap'}' "$@" ${options}`;
  writeFileSync(path.join(folder, 'bwrap'), `#!/bin/bash\nexec ${line}\n`, { mode: 0o755 });
}
