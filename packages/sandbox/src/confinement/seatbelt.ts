import type { Confinement } from './confinement.ts';
import { foldersToPin, rulesFor, type Access } from './rules.ts';

const STATEMENTS: Record<Access, string[]> = {
  readable: ['allow file-read-data', 'deny file-write*'],
  writable: ['allow file-read-data', 'allow file-write*'],
  // Metadata stays readable: resolving the path of a folder that is allowed again needs it.
  hidden: ['deny file-read-data', 'deny file-write*'],
  private: ['deny file-read-data', 'deny file-write*'],
};

const DEVICES = '(literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd")';

/** Options for `sandbox-exec`. Its last matching rule wins. Paths go in as parameters, so none is parsed. */
export function seatbeltOptions(confinement: Confinement): string[] {
  const rules = rulesFor(confinement);
  const pins = foldersToPin(rules);
  const profile = [
    '(version 1)',
    '(allow default)',
    // Each of these would have a process outside the sandbox act for this one.
    '(deny appleevent-send lsopen job-creation)',
    '(deny signal)',
    '(allow signal (target same-sandbox))',
    ...rules.flatMap(({ access }, index) =>
      STATEMENTS[access].map((statement) => `(${statement} (subpath (param "RULE${index}")))`),
    ),
    ...pins.map((_, index) => `(deny file-write-unlink (literal (param "PIN${index}")))`),
    `(allow file-write* ${DEVICES} (regex #"^/dev/ttys[0-9]+$"))`,
  ];
  return [
    ...rules.flatMap(({ path }, index) => ['-D', `RULE${index}=${path}`]),
    ...pins.flatMap((path, index) => ['-D', `PIN${index}=${path}`]),
    '-p',
    profile.join('\n'),
  ];
}
