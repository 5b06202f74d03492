import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isWithin } from '@farero/base';
import { ancestorsOf, futurePathOf, isInAny, statsOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import { addressesIn } from './filters.ts';
import { fewestPaths, pathsWithout } from './fewest-paths.ts';
import { absolute, sharedFolderTest, systemFolderTest, userFolders } from './folders.ts';
import { isRepository } from './installation.ts';
import { ProgramPaths } from './programs.ts';
import type { Toolchains } from './toolchains.ts';
import { bunNeeds } from './tools/bun.ts';
import { cargoNeeds } from './tools/cargo.ts';
import { downloadNeeds } from './tools/downloads.ts';
import { goNeeds } from './tools/go.ts';
import { javaNeeds } from './tools/java.ts';
import { miseNeeds } from './tools/mise.ts';
import { npmNeeds } from './tools/npm.ts';
import { pipNeeds } from './tools/pip.ts';
import { uvNeeds } from './tools/uv.ts';
import { yarnNeeds } from './tools/yarn.ts';
import { PREFIX_VARIABLES, toolchainVariables } from './variables.ts';
import { managerNeeds } from './version-managers.ts';

const TOOLS = [
  managerNeeds,
  npmNeeds,
  yarnNeeds,
  bunNeeds,
  pipNeeds,
  uvNeeds,
  cargoNeeds,
  goNeeds,
  javaNeeds,
  miseNeeds,
  downloadNeeds,
];

/** Where `npm config set --global` and the like put a token, inside a folder that is otherwise shown whole. */
const TOKEN_FILES = [
  'etc/npmrc',
  'pip.conf',
  '.condarc',
  'conf/settings.xml',
  'credentials.toml',
  'credentials',
];

/**
 * Reads the person's `PATH`, version managers and package managers' settings. It starts no process, and follows nothing
 * in the checkout that holds `workspace`, even if `PATH` leads there.
 */
export function findToolchains(env: Environment, { workspace = '/', system = '/' } = {}): Toolchains {
  const start = futurePathOf(workspace);
  const user = userFolders(env, { system, workspace: start });
  const isShared = sharedFolderTest(env);
  const isOwn = (path: string): boolean => !isShared(futurePathOf(path));
  const needs = user === undefined ? [] : TOOLS.map((tool) => tool(user));

  const isInHome = (path: string): boolean => user !== undefined && isWithin(user.home, path);
  const toolFolders = needs.flatMap((tool) => tool.stateFolders ?? []);
  // Emptying `/usr/local`, as `GOPATH=/usr/local` would, takes away other programs.
  const stateFolders = [...new Set(toolFolders)].filter(
    (folder) => !isInHome(folder) && isOwn(folder) && !/^\/(usr(\/local)?|opt)$/.test(folder),
  );
  const settingsFiles = Object.fromEntries(
    needs
      .flatMap((tool) => Object.entries(tool.settingsFiles ?? {}))
      .filter(([file, text]) => text !== '' && (isInHome(file) || isInAny(stateFolders, file))),
  );
  const caches = needs
    .flatMap((tool) => tool.caches ?? [])
    .filter(({ path }, index, all) => isOwn(path) && index === all.findIndex((other) => other.path === path));

  const isSystem = systemFolderTest([...stateFolders, ...(user ? [user.home] : [])]);
  const checkouts = [start, ...ancestorsOf(start).filter(isRepository)].filter(isOwn);
  const programs = new ProgramPaths(isShared, isSystem, (path) => isInAny(checkouts, path));
  const installations = needs.flatMap((tool) => tool.installations ?? []);
  const pathFolders = (env.PATH ?? '').split(delimiter).flatMap((folder) => absolute(folder) ?? []);
  const prefixes = [
    ...PREFIX_VARIABLES.flatMap((name) => absolute(env[name]) ?? []),
    // A manager may only link to an installation, as after `rustup toolchain link`.
    ...installations.filter((prefix) => statsOf(prefix)?.isSymbolicLink()),
  ];
  for (const folder of [...pathFolders, ...prefixes.map((prefix) => join(prefix, 'bin'))])
    programs.addFolder(folder);

  const wanted = [...programs.paths, ...needs.flatMap((tool) => tool.readable ?? [])];
  const tokenFiles = [...installations, ...toolFolders]
    .flatMap((folder) => TOKEN_FILES.map((name) => join(folder, name)))
    .filter((file) => existsSync(file));
  // Nothing can be made in a read-only folder, so none may hold a cache or a settings file.
  const excluded = [...tokenFiles, ...Object.keys(settingsFiles), ...caches.map(({ path }) => path)];
  const readable = fewestPaths(pathsWithout(fewestPaths(wanted.filter(isOwn), isSystem), excluded), isSystem);

  const texts = [...Object.values(toolchainVariables(env)), ...Object.values(settingsFiles)];
  const registries = [...new Set(texts.flatMap(addressesIn))];
  return { checkouts, readable, stateFolders, settingsFiles, caches, registries };
}
