import { entriesIn, statsOf } from '../paths.ts';

const ON_LINUX = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/etc', '/opt', '/sys'],
  ...['/nix/store', '/run/current-system', '/gnu/store', '/snap', '/var/cache/fontconfig'],
  // Often a link out of /etc.
  '/etc/resolv.conf',
];

const ON_MACOS = [
  ...['/usr', '/bin', '/sbin', '/etc', '/opt', '/dev', '/nix/store', '/Applications', '/Library/Apple'],
  ...['/Library/Developer', '/Library/Frameworks', '/Library/Java', '/Library/Fonts', '/Library/Preferences'],
  // Not all of /System: /System/Volumes/Data is a second path to every home folder.
  ...['/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot/Cryptexes'],
  ...['/var/select', '/var/db/timezone', '/var/db/dyld', '/var/db/xcode_select_link'],
];

/** Settings for the whole machine, weakest first. Anyone can read them, yet they may hold a login. */
export const SYSTEM_SETTINGS = {
  git: ['/etc/gitconfig'],
  npm: ['/etc/npmrc', '/usr/etc/npmrc', '/usr/local/etc/npmrc', '/opt/homebrew/etc/npmrc'],
  pip: ['/etc/xdg/pip/pip.conf', '/etc/pip.conf'],
  uv: ['/etc/uv/uv.toml'],
};

/** Container images keep an application's code in the first two. */
const ALWAYS_HIDDEN = ['/usr/src', '/usr/local/src', ...Object.values(SYSTEM_SETTINGS).flat()];

const READABLE_BY_ALL = 0o004;

let secrets: string[] | undefined;

/** The programs and settings that every confined process can read. */
export function systemFolders(): string[] {
  return process.platform === 'darwin' ? ON_MACOS : ON_LINUX;
}

/** The paths inside `systemFolders` that stay hidden. */
export function systemSecrets(): string[] {
  // Root owns /etc/shadow and the host's keys, so it could read them with no capability.
  return (secrets ??= [...ALWAYS_HIDDEN, ...(process.getuid?.() === 0 ? notReadableByAll('/etc') : [])]);
}

function notReadableByAll(folder: string): string[] {
  return entriesIn(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    const stats = entry.isSymbolicLink() ? undefined : statsOf(path);
    if (stats === undefined) return [];
    if ((stats.mode & READABLE_BY_ALL) === 0) return path;
    return stats.isDirectory() ? notReadableByAll(path) : [];
  });
}
