import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Launch, Setup } from '../profile.ts';
import { shareFiles } from '../shared-login.ts';
import { makeStateFolder, writeStateFile } from '../state-files.ts';
import { userFolder } from './user-config.ts';

/** Relative to the state folder. */
export const CONFIG_FOLDER = 'config/opencode';

/** With these in place, opencode does not download its plugin kit for each conversation. */
const NOTHING_TO_INSTALL = {
  'package-lock.json': JSON.stringify({ packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } }),
  'node_modules/.keep': '',
  '.gitignore': '',
};

/** Gives opencode folders of its own, since it writes to all of them, and to the config files that it reads. */
export async function privateFolders({
  stateDir,
  env,
}: Launch): Promise<Required<Pick<Setup, 'env' | 'readable' | 'writable'>>> {
  const folder = (name: string): Promise<string> => makeStateFolder(stateDir, name);
  await rm(path.join(stateDir, 'config'), { recursive: true, force: true });
  for (const [name, text] of Object.entries(NOTHING_TO_INSTALL)) {
    await writeStateFile(stateDir, `${CONFIG_FOLDER}/${name}`, text);
  }
  const [config, data, cache] = [await folder('config'), await folder('data'), await folder('cache')];

  // The agent's commands inherit these variables, and git and others must still find their settings.
  const userConfig = userFolder(env, 'XDG_CONFIG_HOME');
  const others = (await readdir(userConfig).catch(() => [])).filter((name) => name !== 'opencode');
  await shareFiles(userConfig, config, others);

  const share = (from: string, to: string, name: string): Promise<string[]> =>
    shareFiles(path.join(from, 'opencode'), path.join(to, 'opencode'), [name]);
  return {
    env: {
      XDG_CONFIG_HOME: config,
      XDG_DATA_HOME: data,
      XDG_CACHE_HOME: cache,
      XDG_STATE_HOME: await folder('state'),
      OPENCODE_CONFIG: '',
      OPENCODE_CONFIG_DIR: path.join(stateDir, CONFIG_FOLDER),
      // Where it looks for ~/.opencode and ~/.claude.
      OPENCODE_TEST_HOME: await folder('home'),
    },
    // opencode renews a token by writing this file in place.
    writable: await share(userFolder(env, 'XDG_DATA_HOME'), data, 'auth.json'),
    readable: [config, ...(await share(userFolder(env, 'XDG_CACHE_HOME'), cache, 'models.json'))],
  };
}
