import { ancestorsOf, futurePathOf } from '../paths.ts';
import type { Confinement } from './confinement.ts';
import { placeLinks } from './private-folders.ts';
import { foldersToPin, linksToRestore, rulesFor, type Rule } from './rules.ts';

const READ = ['allow file-read-data', 'deny file-write*'];
const WRITE = ['allow file-read-data', 'allow file-write*'];

const STATEMENTS: Record<Rule['access'], string[]> = {
  readable: READ,
  frozen: READ,
  writable: WRITE,
  private: WRITE,
  // Metadata stays readable: resolving the path of a folder that is allowed again needs it.
  hidden: ['deny file-read-data', 'deny file-write*'],
};

const DEVICES = '(literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd")';

const BASE = [
  '(version 1)',
  '(allow default)',
  '(deny file-read-data file-write*)',
  // Each of these would have a process outside the sandbox act for this one, or hand it the person's secrets.
  '(deny appleevent-send lsopen job-creation)',
  '(deny mach-lookup (global-name "com.apple.SecurityServer" "com.apple.securityd.xpc" "com.apple.pasteboard.1"))',
  '(deny signal)',
  '(allow signal (target same-sandbox))',
  '(deny network*)',
  '(allow network-bind network-inbound (local ip "localhost:*"))',
  // Apple's git looks its own path up here. A write would redirect the person's next `git`.
  '(allow file-read-data (regex #"^/private/var/folders/[^/]+/[^/]+/T/xcrun_db$"))',
];

/**
 * Prepares the private folders of a confinement, and returns the options for `sandbox-exec`. The profile's last
 * matching rule wins. Paths are passed as parameters, so they need no quoting.
 */
export function prepareSeatbelt(confinement: Confinement): string[] {
  linkIntoPrivateFolders(confinement);
  const mounts = confinement.mounts?.map((mount) => ({ ...mount, path: mount.source }));
  const rules = rulesFor({ ...confinement, mounts });
  const parameters: string[] = [];
  const parameter = (path: string): string => `(param "PATH${parameters.push(path) - 1}")`;
  const ancestors = new Set(rules.flatMap(({ path }) => ancestorsOf(path)));
  const profile = [
    ...BASE,
    ...rules.flatMap(({ path, access }) => {
      const place = `(subpath ${parameter(path)})`;
      const sockets = access === 'private' ? ['allow network-bind network-inbound network-outbound'] : [];
      return [...STATEMENTS[access], ...sockets].map((statement) => `(${statement} ${place})`);
    }),
    // Bun lists each folder above its working folder.
    ...[...ancestors].map((path) => `(allow file-read-data (literal ${parameter(path)}))`),
    ...foldersToPin(rules).map((path) => `(deny file-write-unlink (literal ${parameter(path)}))`),
    `(allow file-write* ${DEVICES} (regex #"^/dev/ttys[0-9]+$"))`,
    ...networkRules(confinement),
  ];
  return [...parameters.flatMap((path, index) => ['-D', `PATH${index}=${path}`]), '-p', profile.join('\n')];
}

/** With no mounts, what lies under the person's home is reached from the private one through links. */
function linkIntoPrivateFolders(confinement: Confinement): void {
  const rules = rulesFor(confinement);
  const links = rules
    .filter(({ access }) => access !== 'hidden')
    .map(({ path, source = path }) => ({ path, target: futurePathOf(source) }));
  placeLinks(rules, [...links, ...linksToRestore(confinement, rules)]);
}

function networkRules({ network }: Confinement): string[] {
  if (network === 'open') {
    return ['(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))'];
  }
  return (network?.addresses ?? []).map(
    ({ port }) => `(allow network-outbound (remote ip "localhost:${port}"))`,
  );
}
