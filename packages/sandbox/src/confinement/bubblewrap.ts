import { basename, dirname, join } from 'node:path';
import { ancestorsOf, realPathOf, statsOf } from '../paths.ts';
import type { Confinement } from './confinement.ts';
import { accessAt, foldersToPin, rulesFor, shallowestFirst, type Rule } from './rules.ts';

/** A read-only mount does not stop a process from connecting to the sockets that live in these. */
export const PRIVATE_FOLDERS = ['/tmp', '/run'];

/** Often links into `/run`: the name servers, and every program on NixOS. */
const SYSTEM_PATHS = ['/etc/resolv.conf', '/run/current-system'];

const ISOLATION = [
  // Without this, root can remount the workspace writable.
  ['--cap-drop', 'ALL'],
  ['--unshare-pid', '--unshare-ipc', '--new-session', '--die-with-parent'],
].flat();

export function bubblewrapOptions(confinement: Confinement): string[] {
  const readable = [...SYSTEM_PATHS, ...confinement.readable];
  const rules = rulesFor({ ...confinement, readable }, [...PRIVATE_FOLDERS, '/dev', '/proc']);
  const pins = foldersToPin(rules)
    .filter((path) => !rules.some((rule) => rule.path === path))
    .map((path): Rule => ({ path, access: 'writable' }));
  return [
    ...ISOLATION,
    // A mount point cannot be renamed, so binding a folder to itself pins it.
    ...[...rules, ...pins].sort(shallowestFirst).flatMap(mount),
    ...restoreLinks([...readable, ...confinement.writable], rules),
    // Last, because the mounts above need their mount points made in these.
    ...rules.flatMap(({ path, access }) => (access === 'hidden' ? ['--remount-ro', path] : [])),
  ];
}

function mount({ path, access }: Rule): string[] {
  if (access === 'readable') return ['--ro-bind', path, path];
  if (access === 'writable') return ['--bind', path, path];
  if (path === '/dev') return ['--dev', path];
  if (path === '/proc') return ['--proc', path];
  return ['--tmpfs', path];
}

/** Mounts go by real path. A link on the way to one, in a folder that is now empty, has to be made again. */
function restoreLinks(paths: string[], rules: Rule[]): string[] {
  const links = new Map<string, string>();
  for (const step of new Set(paths.flatMap((path) => [path, ...ancestorsOf(path)]))) {
    if (!statsOf(step)?.isSymbolicLink()) continue;
    const [folder, target] = [realPathOf(dirname(step)), realPathOf(step)];
    if (folder === undefined || target === undefined) continue;
    const access = accessAt(rules, folder);
    if (access === 'hidden' || access === 'private') links.set(join(folder, basename(step)), target);
  }
  return [...links].flatMap(([link, target]) => ['--symlink', target, link]);
}
