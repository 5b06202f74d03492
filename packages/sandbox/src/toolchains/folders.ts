import { homedir, tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { systemFolders, systemSecrets } from '../confinement/system-folders.ts';
import { ancestorsOf, futurePathOf, isInAny, namesIn } from '../paths.ts';
import type { Environment } from '../process/environment.ts';

export interface UserFolders {
  env: Environment;
  home: string;
  config: string;
  cache: string;
  data: string;
  state: string;
  /** The folder that holds `etc`, with the settings for the whole machine. */
  system: string;
  /** The person's working folder, as a real path. */
  workspace: string;
}

const SHARED_IN_HOME = [
  ...['.config', '.cache', '.local/share', '.local/state', 'Desktop', 'Documents', 'Downloads'],
  ...['Library/Application Support', 'Library/Caches', 'Library/Preferences'],
];

export function userFolders(
  env: Environment,
  { system = '/', workspace = '/' } = {},
): UserFolders | undefined {
  const home = absolute(env.HOME);
  if (home === undefined) return undefined;
  return {
    env,
    home,
    config: absolute(env.XDG_CONFIG_HOME) ?? join(home, '.config'),
    cache: absolute(env.XDG_CACHE_HOME) ?? join(home, '.cache'),
    data: absolute(env.XDG_DATA_HOME) ?? join(home, '.local/share'),
    state: absolute(env.XDG_STATE_HOME) ?? join(home, '.local/state'),
    system,
    workspace,
  };
}

/** Makes a test of whether a real path holds the files of many programs, and so must never be shown whole. */
export function sharedFolderTest(env: Environment): (path: string) => boolean {
  const home = absolute(env.HOME) ?? homedir();
  const { XDG_CONFIG_HOME, XDG_CACHE_HOME, XDG_DATA_HOME, XDG_STATE_HOME, XDG_RUNTIME_DIR, TMPDIR } = env;
  const shared = [
    ...['/tmp', '/var/tmp', '/run', tmpdir(), home, ...SHARED_IN_HOME.map((name) => join(home, name))],
    ...[XDG_CONFIG_HOME, XDG_CACHE_HOME, XDG_DATA_HOME, XDG_STATE_HOME, XDG_RUNTIME_DIR, TMPDIR],
  ]
    .flatMap((folder) => absolute(folder) ?? [])
    .map(futurePathOf);
  const holders = new Set(shared.flatMap((folder) => [folder, ...ancestorsOf(folder)]));
  return (path) => holders.has(path);
}

/** Makes a test of whether a real path is in every sandbox anyway. `emptied` folders are not, even in `/opt`. */
export function systemFolderTest(emptied: string[]): (path: string) => boolean {
  // By name too, since `/bin` may be a link.
  const shown = systemFolders().flatMap((folder) => [folder, futurePathOf(folder)]);
  const covered = [...emptied, ...systemSecrets()].map(futurePathOf);
  return (path) => isInAny(shown, path) && !isInAny(covered, path);
}

/** A setting as an absolute path, or undefined. With `home`, a leading `~` or `${HOME}` stands for it. */
export function absolute(value: unknown, home?: string): string | undefined {
  if (typeof value !== 'string' || value.includes('\0')) return undefined;
  const path = home === undefined ? value : value.replace(/^(~|\$\{(HOME|user\.home)\})(?=\/)/, () => home);
  return isAbsolute(path) ? resolve(path) : undefined;
}

/** `~/Library/NAME` on macOS, for the tools that follow its conventions, and `elsewhere` on other systems. */
export function nativeFolder(home: string, name: string, elsewhere: string): string {
  return process.platform === 'darwin' ? join(home, 'Library', name) : elsewhere;
}

/** The paths under `folder` that a pattern such as `versions/*` stands for. Only `*` looks at the disk. */
export function expand(folder: string, pattern: string): string[] {
  return pattern
    .split('/')
    .reduce(
      (paths, step) =>
        paths.flatMap((path) => (step === '*' ? namesIn(path) : [step]).map((name) => join(path, name))),
      [folder],
    );
}
