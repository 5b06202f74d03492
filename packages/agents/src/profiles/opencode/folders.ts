import { existsSync } from 'node:fs';
import { readdir, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram } from '@farero/sandbox';
import type { Access } from '../access.ts';
import type { Launch } from '../profile.ts';
import { linkStateFile, makeStateFolder, writeStateFile } from '../state-files.ts';
import { userFolder } from './user-config.ts';

/** Relative to the state folder. */
export const CONFIG_FOLDER = 'config/opencode';

/** With these in place, opencode does not download its plugin kit for each conversation. */
const NOTHING_TO_INSTALL = {
  'package-lock.json': JSON.stringify({ packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } }),
  'node_modules/.keep': '',
  '.gitignore': '',
};

/** Takes the place of ripgrep where there is none, since opencode would download it at each start. */
const NO_RIPGREP = "#!/bin/sh\necho 'ripgrep is not installed. Use grep or find.' >&2\nexit 2\n";

export interface Folders extends Access {
  /** Where the code of the provider's packages is. */
  modules: string[];
  /** opencode's search tools need ripgrep. */
  canSearch: boolean;
}

/** Gives opencode folders of its own, since it writes to all of them, and to the config files that it reads. */
export async function makePrivateFolders(
  { stateDir, env, sandboxed }: Launch,
  packages: string[],
): Promise<Folders> {
  const folder = (name: string): Promise<string> => makeStateFolder(stateDir, name);
  await rm(path.join(stateDir, 'config'), { recursive: true, force: true });
  for (const [name, text] of Object.entries(NOTHING_TO_INSTALL)) {
    await writeStateFile(stateDir, `${CONFIG_FOLDER}/${name}`, text);
  }
  const [config, cache] = [await folder('config'), await folder('cache')];

  // In the sandbox opencode cannot download anything, so it gets links to the user's cache.
  const userCache = path.join(userFolder(env, 'XDG_CACHE_HOME'), 'opencode');
  const share = async (name: string): Promise<string[]> => {
    if (!existsSync(path.join(userCache, name))) return [];
    const real = await realpath(path.join(userCache, name));
    await linkStateFile(stateDir, `cache/opencode/${name}`, real);
    return [real];
  };
  const files = packages.filter((name) => name.startsWith('file://')).map((name) => fileURLToPath(name));
  const named = packages.filter((name) => /^(@\w[\w.-]*\/)?\w[^/]*$/.test(name));
  const installed: string[] = [];
  for (const name of await findInstalled(named, userCache)) installed.push(...(await share(name)));
  await linkStateFile(stateDir, 'cache/opencode/bin/rg');
  const ripgrep = await share('bin/rg');
  const canSearch = !sandboxed || ripgrep.length > 0 || findProgram('rg', env) !== undefined;
  if (!canSearch) await writeStateFile(stateDir, 'cache/opencode/bin/rg', NO_RIPGREP, 0o700);
  return {
    env: {
      XDG_CONFIG_HOME: config,
      XDG_DATA_HOME: await folder('data'),
      XDG_CACHE_HOME: cache,
      XDG_STATE_HOME: await folder('state'),
      OPENCODE_CONFIG: '',
      OPENCODE_CONFIG_DIR: path.join(stateDir, CONFIG_FOLDER),
      // opencode looks here for ~/.opencode and ~/.claude.
      OPENCODE_TEST_HOME: await folder('home'),
    },
    readable: [config, ...(await share('models.json')), ...ripgrep, ...installed, ...files],
    programs: files,
    modules: [...files, ...installed, ...named.map((name) => `${cache}/opencode/packages/${name}`)],
    canSearch,
  };
}

/** opencode installs each package in a folder of its name, which may end in a version. */
async function findInstalled(packages: string[], cache: string): Promise<string[]> {
  const found = packages.map(async (name) => {
    const [parent, base] = [path.join('packages', path.dirname(name)), path.basename(name)];
    const entries = await readdir(path.join(cache, parent)).catch(() => []);
    return entries
      .filter((entry) => `${entry}@`.startsWith(`${base}@`))
      .map((entry) => path.join(parent, entry));
  });
  return (await Promise.all(found)).flat();
}
