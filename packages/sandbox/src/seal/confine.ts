import { mkdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { ANY_HOST, hostOfUrl, isWithin } from '@farero/base';
import { hasMounts, type Confinement, type Mount } from '../confinement/confinement.ts';
import { placeFiles } from '../confinement/private-folders.ts';
import { ruleAt, rulesFor, type Rule } from '../confinement/rules.ts';
import { USUAL_REGISTRIES } from '../network/registries.ts';
import { TaskNetwork } from '../network/task-network.ts';
import { ancestorsOf, futurePathOf, namesIn, statsOf } from '../paths.ts';
import {
  CERTIFICATE_VARIABLES,
  NO_PROXY_VARIABLES,
  pickVariables,
  PROXY_VARIABLES,
  type Environment,
} from '../process/environment.ts';
import { nodeFolders } from '../toolchains/program-folders.ts';
import type { Cache, Toolchains } from '../toolchains/toolchains.ts';
import { topOf } from '../workspace/workspace.ts';
import { layerCache } from './cache-layers.ts';
import { personalGitFiles, type Files } from './git-view.ts';
import type { SandboxPolicy } from './policy.ts';
import type { Scratch } from './scratch.ts';
import { merge, viewWorkspace } from './workspace-view.ts';

/**
 * Builds the confinement for a policy, and the variables to go with it. `env` is what the process would get outside a
 * sandbox. A `TMPDIR` there stays.
 *
 * Its small steps are synchronous. Of several tasks that start together, the first is then on its way while the next is
 * being prepared.
 */
export async function confine(
  policy: SandboxPolicy,
  env: Environment,
  scratch: Scratch,
): Promise<{ env: Environment; confinement: Confinement }> {
  const { user, view, hidden } = policy;
  const [toolchains, gitFiles, workspace] = await Promise.all([
    user.toolchains(),
    view && personalGitFiles(user),
    view && viewWorkspace(view, { user, hidden, scratch: scratch.folder }),
  ]);
  const listed = listedFiles(policy);
  const folders = await privateFolders(policy, toolchains, scratch);
  const programs = { readable: programFiles(policy, toolchains, env) };
  const shown = merge(programs, listed, { mounts: folders }, workspace ?? {});
  const rules = rulesFor(shown);
  placeFiles(rules, byRealPath({ ...toolchains.settingsFiles, ...gitFiles }, user.home));
  const caches = await layerCaches(policy, toolchains, scratch.folder, rules);
  const files = merge(shown, { mounts: caches.mounts });

  const network = await openNetwork(policy, toolchains, env);
  const [home, temporary] = folders.map(placeOf);
  return {
    confinement: { ...files, network },
    env: {
      ...temporaryVariables(temporary ?? ''),
      // Their look for a newer release would be refused, and show as a host that the run needed.
      ...{ npm_config_update_notifier: 'false', PIP_DISABLE_PIP_VERSION_CHECK: '1' },
      ...env,
      ...caches.variables,
      HOME: home,
      // Git's settings are in the private HOME.
      ...{ GIT_CONFIG_GLOBAL: undefined, GIT_CONFIG_SYSTEM: undefined, GIT_CONFIG_NOSYSTEM: '1' },
      ...(network !== 'open' && proxyVariables(network, policy.network.proxyVariable)),
    },
  };
}

function listedFiles({ user, readable, writable, hidden }: SandboxPolicy): Partial<Files> {
  for (const folder of writable) {
    try {
      mkdirSync(folder, { recursive: true });
    } catch {
      // One that is a file, or cannot be made, is mounted as it is or skipped.
    }
  }
  const home = futurePathOf(user.home);
  // The private HOME covers the person's, so a folder that holds theirs is given by its parts.
  const expand = (path: string): string[] => {
    const real = futurePathOf(path);
    if (!isWithin(real, home)) return [path];
    return [...(real === home ? [] : [path]), ...namesIn(home).map((name) => join(home, name))];
  };
  return { readable: readable.flatMap(expand), writable: writable.flatMap(expand), hidden };
}

function programFiles(
  { view, programs = [] }: SandboxPolicy,
  { readable }: Toolchains,
  env: Environment,
): string[] {
  const certificates = Object.values(pickVariables(env, CERTIFICATE_VARIABLES)).filter((path) =>
    isAbsolute(path),
  );
  // The workspace's own tools and dependencies come with its view, where they may be written.
  const isOutside = (path: string): boolean => !view || !isWithin(topOf(view.workspace), futurePathOf(path));
  return [
    ...[...readable, ...certificates].filter(isOutside),
    // The engine's Node opens the sandbox's ports.
    ...[...nodeFolders(), ...programs].filter((path) => basename(path) !== 'node_modules' || isOutside(path)),
  ];
}

/** `HOME` first, and the temporary folder second. */
async function privateFolders(
  { user, home, readable, writable }: SandboxPolicy,
  { stateFolders, caches }: Toolchains,
  scratch: Scratch,
): Promise<Mount[]> {
  // A lasting HOME would keep all that tools cache there.
  const throwaway = [join(user.home, '.cache'), ...stateFolders, ...movedFolders(user.home, caches)].filter(
    (path) => ![...readable, ...writable].some((folder) => isWithin(folder, path)),
  );
  const folders = [
    { path: user.home, source: home ?? join(scratch.folder, 'home') },
    { path: '/tmp', source: hasMounts() ? join(scratch.folder, 'tmp') : await scratch.addShortFolder() },
    ...throwaway.map((path, index) => ({ path, source: join(scratch.folder, `state-${index}`) })),
  ];
  for (const { source } of folders) mkdirSync(source, { recursive: true, mode: 0o700 });
  return folders.map((folder) => ({ ...folder, access: 'private' }));
}

/** The folders above caches that the person has moved out of their home and linked, as with `~/.cargo`. */
function movedFolders(home: string, caches: Cache[]): string[] {
  const above = new Set(caches.flatMap(({ path }) => ancestorsOf(path)));
  return [...above].filter(
    (folder) =>
      isWithin(home, folder) &&
      statsOf(folder)?.isSymbolicLink() &&
      !isWithin(futurePathOf(home), futurePathOf(folder)),
  );
}

/** A link below `HOME` is there inside only if something is shown through it, so each file goes to both of its ends. */
function byRealPath(files: Record<string, string>, home: string): Record<string, string> {
  const pathsOf = (file: string): string[] => [
    join(futurePathOf(dirname(file)), basename(file)),
    ...(isWithin(home, file) ? [join(futurePathOf(home), relative(home, file))] : []),
  ];
  return Object.fromEntries(
    Object.entries(files).flatMap(([file, text]) => pathsOf(file).map((path) => [path, text])),
  );
}

async function layerCaches(
  { caches: layers, view, writable }: SandboxPolicy,
  { caches }: Toolchains,
  scratch: string,
  rules: Rule[],
): Promise<{ mounts: Mount[]; variables: Environment }> {
  const result = { mounts: [] as Mount[], variables: {} as Environment };
  if (layers === undefined) return result;
  const given = [...writable, ...(view ? [topOf(view.workspace)] : [])].map(futurePathOf);
  for (const cache of caches) {
    const real = futurePathOf(cache.path);
    const isGiven = given.some((folder) => isWithin(folder, real));
    const isPrivate = hasMounts() && real === cache.path && ruleAt(rules, real)?.access === 'private';
    const mount = isGiven ? undefined : await layerCache(cache, layers, { scratch, isPrivate });
    if (mount) result.mounts.push(mount);
    for (const name of cache.variables) result.variables[name] = mount ? placeOf(mount) : cache.path;
  }
  return result;
}

function placeOf({ path, source }: Mount): string {
  return hasMounts() ? path : source;
}

function temporaryVariables(folder: string): Environment {
  // zsh keeps here-documents under the second, and Apple's developer tools their paths in the third.
  const ofMacos = process.platform === 'darwin' && {
    TMPPREFIX: `${folder}/zsh`,
    xcrun_db: `${folder}/xcrun_db`,
  };
  return { TMPDIR: folder, ...ofMacos };
}

async function openNetwork(
  { network: { registries: mayInstall, hosts, usualHosts = [], ...options } }: SandboxPolicy,
  { registries }: Toolchains,
  env: Environment,
): Promise<'open' | TaskNetwork> {
  if (hosts.includes(ANY_HOST)) return 'open';
  const own = mayInstall ? registries.flatMap((url) => hostOfUrl(url) ?? []) : [];
  const usual = [...usualHosts, ...(mayInstall ? USUAL_REGISTRIES : [])];
  return TaskNetwork.open({ ...options, hosts: [...hosts, ...own], usualHosts: usual }, env);
}

function proxyVariables({ proxyUrl, addresses }: TaskNetwork, more: string | undefined): Environment {
  const direct = [...new Set(['localhost', '127.0.0.1', '::1', ...addresses.map(({ name }) => name)])];
  return {
    ...Object.fromEntries([PROXY_VARIABLES, more ?? []].flat().map((name) => [name, proxyUrl])),
    ...Object.fromEntries(
      NO_PROXY_VARIABLES.map((name) => [name, direct.filter((host) => host !== '[::1]').join()]),
    ),
    // Node's own `fetch` heeds the others only with this, from Node 22.21.
    NODE_USE_ENV_PROXY: '1',
  };
}
