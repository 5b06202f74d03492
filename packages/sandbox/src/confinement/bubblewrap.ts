import { statsOf } from '../paths.ts';
import type { Confinement } from './confinement.ts';
import { placeLinks, prepareMountPoints } from './private-folders.ts';
import { foldersToPin, linksToRestore, rulesFor, shallowestFirst, type Rule } from './rules.ts';

const ISOLATION = [
  // Without this, root can remount the workspace writable.
  ['--cap-drop', 'ALL'],
  ['--unshare-pid', '--unshare-ipc', '--new-session', '--die-with-parent'],
  ['--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp', '--tmpfs', '/run'],
].flat();

/** Prepares the private folders of a confinement, and returns bubblewrap's options for it. */
export function prepareBubblewrap(confinement: Confinement): string[] {
  const rules = rulesFor(confinement);
  const pins = foldersToPin(rules)
    .filter((path) => !rules.some((rule) => rule.path === path))
    .map((path): Rule => ({ path, access: 'writable' }));
  prepareMountPoints(rules);
  const links = placeLinks(rules, linksToRestore(confinement, rules));
  return [
    ...ISOLATION,
    ...(confinement.network === 'open' ? [] : ['--unshare-net']),
    // A mount point cannot be renamed, so binding a folder to itself pins it.
    ...[...rules, ...pins].sort(shallowestFirst).flatMap(mount),
    ...links.flatMap(({ path, target }) => ['--symlink', target, path]),
    // These become read-only last, since bubblewrap has to make mount points in them first.
    ...['/', ...rules.filter(needsRemount).map(({ path }) => path)].flatMap((path) => ['--remount-ro', path]),
  ];
}

function mount({ path, access, source = path, overlay }: Rule): string[] {
  if (overlay !== undefined) {
    // bubblewrap takes the lowest layer first.
    const lowers = overlay.lowers.toReversed().flatMap((lower) => ['--overlay-src', lower]);
    return [...lowers, '--overlay', source, overlay.work, path];
  }
  if (access === 'hidden') return isFolder(path) ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
  return [access === 'readable' ? '--ro-bind' : '--bind', source, path];
}

function needsRemount({ path, access }: Rule): boolean {
  return access === 'frozen' || (access === 'hidden' && isFolder(path));
}

function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() === true;
}
