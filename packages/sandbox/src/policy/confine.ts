import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ANY_HOST, hostOfUrl, isWithin } from '@farero/base';
import type { Confinement, Mount } from '../confinement/confinement.ts';
import { placeFiles } from '../confinement/private-folders.ts';
import { ruleAt, rulesFor, type Rule } from '../confinement/rules.ts';
import { USUAL_REGISTRIES } from '../network/registries.ts';
import { TaskNetwork } from '../network/task-network.ts';
import { ancestorsOf, futurePathOf, isInAny, isLinkedIn, locationOf, statsOf } from '../paths.ts';
import { hasMounts } from '../platform.ts';
import { NO_PROXY_VARIABLES, PROXY_VARIABLES, type Environment } from '../process/environment.ts';
import type { Cache, Toolchains } from '../toolchains/toolchains.ts';
import { topOf } from '../workspace/workspace.ts';
import { layerCache } from './cache-layers.ts';
import { engineFiles } from './engine-modules.ts';
import { personalGitFiles } from './git-view.ts';
import { listedFiles } from './listed-files.ts';
import { socketsToHide } from './listening-sockets.ts';
import type { SandboxPolicy } from './policy.ts';
import { programFiles, toolchainFiles } from './program-files.ts';
import type { Scratch } from './scratch.ts';
import { merge, viewWorkspace } from './workspace-view.ts';

/**
 * Builds the confinement for a policy, and the variables to go with it. `env` is what the process would get outside a
 * sandbox. A `TMPDIR` there stays.
 */
export async function confine(
  policy: SandboxPolicy,
  env: Environment,
  scratch: Scratch,
): Promise<{ env: Environment; confinement: Confinement }> {
  const { user, view, hidden } = policy;
  const toolchains = user.toolchains();
  const [gitFiles, workspace] = await Promise.all([
    view && personalGitFiles(user),
    view && viewWorkspace(view, { user, hidden, scratch: scratch.folder }),
  ]);
  const listed = listedFiles(policy, toolchains);
  const folders = await privateFolders(policy, toolchains, scratch);
  const programs = merge(
    toolchainFiles(policy, toolchains, env),
    await programFiles(policy, workspace),
    await engineFiles(policy, scratch.folder),
  );
  const shown = merge(programs, listed, { mounts: folders }, workspace ?? {});
  const rules = rulesFor(shown);
  placeFiles(rules, byRealPath({ ...toolchains.settingsFiles, ...gitFiles }, user.home));
  const caches = await layerCaches(policy, toolchains, scratch.folder, rules);
  const files = merge(shown, { mounts: caches.mounts, hidden: socketsToHide(policy, rules) });

  const network = await openNetwork(policy, toolchains, env);
  const [home, temporary] = folders.map(placeOf);
  return {
    confinement: { ...files, network },
    env: {
      ...temporaryVariables(temporary ?? ''),
      // The update checks of npm and pip would be refused, and reported as hosts that the run needed.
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

/** `HOME` first, and the temporary folder second. */
async function privateFolders(
  { user, home, readable, writable }: SandboxPolicy,
  { stateFolders, caches }: Toolchains,
  scratch: Scratch,
): Promise<Mount[]> {
  // These are thrown away even if HOME is kept, which would otherwise grow with every tool's cache.
  const throwaway = [join(user.home, '.cache'), ...stateFolders, ...movedFolders(user.home, caches)].filter(
    (path) => !isInAny([...readable, ...writable], path),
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

/** A link below `HOME` may be absent in the sandbox, so each file is placed both at its own path and at the target. */
function byRealPath(files: Record<string, string>, home: string): Record<string, string> {
  const pathsOf = (file: string): string[] => [
    locationOf(file),
    ...(isWithin(home, file) ? [join(futurePathOf(home), relative(home, file))] : []),
  ];
  return Object.fromEntries(
    Object.entries(files).flatMap(([file, text]) => pathsOf(file).map((path) => [path, text])),
  );
}

async function layerCaches(
  { caches: layers, view, writable }: SandboxPolicy,
  { caches, checkouts }: Toolchains,
  scratch: string,
  rules: Rule[],
): Promise<{ mounts: Mount[]; variables: Environment }> {
  const mounts: Mount[] = [];
  const variables: Environment = {};
  if (layers === undefined) return { mounts, variables };
  const given = [...writable, ...(view ? [topOf(view.workspace)] : [])].map(futurePathOf);
  for (const cache of caches) {
    const real = futurePathOf(cache.path);
    const isGiven = isInAny(given, real);
    const isPrivate = hasMounts() && real === cache.path && ruleAt(rules, real)?.access === 'private';
    // A cache in a checkout is not used, since a writer could swap it for a link at any moment.
    const isCold = isInAny(checkouts, real) || isLinkedIn(checkouts, cache.path);
    const mount = isGiven ? undefined : await layerCache(cache, layers, { scratch, isPrivate, isCold });
    if (mount) mounts.push(mount);
    for (const name of cache.variables) variables[name] = mount ? placeOf(mount) : cache.path;
  }
  return { mounts, variables };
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
