import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { absolute, expand, nativeFolder, userFolders, type UserFolders } from './folders.ts';
import type { ToolNeeds } from './toolchains.ts';

interface VersionManager {
  variable: string;
  defaults: (user: UserFolders) => string[];
  /** What its programs read in that folder. By default, each installation. */
  parts?: string[];
  /** A pattern for the prefixes that it has installed. */
  installations?: string;
  /** Whether it writes in its folder even to start a program. */
  keepsState?: true;
}

const rbenvStyle = (name: string): VersionManager => ({
  variable: `${name.toUpperCase()}_ROOT`,
  defaults: ({ home }) => [join(home, `.${name}`)],
  parts: ['bin', 'libexec', 'shims', 'plugins', `${name}.d`, 'version', 'versions'],
  installations: 'versions/*',
});

const MANAGERS: VersionManager[] = [
  ...['pyenv', 'rbenv', 'nodenv', 'goenv', 'jenv'].map(rbenvStyle),
  {
    variable: 'RUSTUP_HOME',
    defaults: ({ home }) => [join(home, '.rustup')],
    parts: ['settings.toml', 'toolchains'],
    installations: 'toolchains/*',
    keepsState: true,
  },
  {
    variable: 'NVM_DIR',
    defaults: ({ home, config }) => [join(home, '.nvm'), join(config, 'nvm')],
    parts: ['nvm.sh', 'nvm-exec', 'alias', 'versions'],
    installations: 'versions/*/*',
  },
  {
    variable: 'FNM_DIR',
    defaults: ({ home, data }) => [
      join(data, 'fnm'),
      join(home, '.fnm'),
      join(nativeFolder(home, 'Application Support', data), 'fnm'),
    ],
    parts: ['aliases', 'node-versions'],
    installations: 'node-versions/*/installation',
  },
  {
    variable: 'VOLTA_HOME',
    defaults: ({ home }) => [join(home, '.volta')],
    parts: ['bin', 'tools', 'layout.v3', 'layout.v4'],
    installations: 'tools/image/node/*',
    keepsState: true,
  },
  {
    variable: 'ASDF_DATA_DIR',
    defaults: ({ home }) => [join(home, '.asdf')],
    parts: ['installs', 'plugins', 'shims'],
    installations: 'installs/*/*',
  },
  {
    variable: 'MISE_DATA_DIR',
    defaults: ({ data }) => [join(data, 'mise')],
    parts: ['installs', 'plugins', 'shims'],
    installations: 'installs/*/*',
  },
  {
    variable: 'SDKMAN_DIR',
    defaults: ({ home }) => [join(home, '.sdkman')],
    parts: ['candidates'],
    installations: 'candidates/*/*',
  },
  {
    variable: 'UV_PYTHON_INSTALL_DIR',
    defaults: ({ data }) => [join(data, 'uv/python')],
    // Not the whole folder, so that uv can still take its lock in it.
    installations: '*',
  },
  {
    variable: 'PIPX_HOME',
    defaults: ({ home, data }) => [
      join(home, '.local/pipx'),
      join(nativeFolder(home, 'Application Support', data), 'pipx'),
    ],
    parts: ['shared/lib'],
  },
  {
    variable: 'PNPM_HOME',
    defaults: ({ home, data }) => [join(nativeFolder(home, '', data), 'pnpm')],
    parts: ['.tools', 'global', 'nodejs'],
    installations: 'nodejs/*',
  },
];

/** The files in HOME that choose a version where a project does not. */
const VERSION_FILES = [
  '.tool-versions',
  '.asdfrc',
  '.nvmrc',
  '.node-version',
  '.python-version',
  '.ruby-version',
];

export const MANAGER_VARIABLES: string[] = MANAGERS.map(({ variable }) => variable);

/** The folders of the person's version managers. Their shims are no links, so following `PATH` misses them. */
export function managerNeeds(user: UserFolders): ToolNeeds {
  const readable = VERSION_FILES.map((name) => join(user.home, name));
  const installations: string[] = [];
  const stateFolders: string[] = [];
  for (const manager of MANAGERS) {
    const folder = folderOf(manager, user);
    if (folder === undefined) continue;
    const prefixes = manager.installations === undefined ? [] : expand(folder, manager.installations);
    const installed = prefixes.filter((prefix) => existsSync(join(prefix, 'bin')));
    readable.push(...(manager.parts?.map((part) => join(folder, part)) ?? installed));
    installations.push(...installed);
    if (manager.keepsState) stateFolders.push(folder);
  }
  return { readable, installations, stateFolders };
}

/** Names each manager's folder that a sandbox would not find, since it has no `XDG_` variables. */
export function movedManagers(user: UserFolders): Record<string, string> {
  const plain = userFolders({ HOME: user.home }) ?? user;
  return Object.fromEntries(
    MANAGERS.flatMap((manager) => {
      const folder = folderOf(manager, user);
      return folder === undefined || manager.defaults(plain).includes(folder)
        ? []
        : [[manager.variable, folder]];
    }),
  );
}

function folderOf({ variable, defaults }: VersionManager, user: UserFolders): string | undefined {
  return absolute(user.env[variable]) ?? defaults(user).find((folder) => existsSync(folder));
}
