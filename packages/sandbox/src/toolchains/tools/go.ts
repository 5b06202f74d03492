import { delimiter, join } from 'node:path';
import { absolute, nativeFolder, type UserFolders } from '../folders.ts';
import { keepAllowed, readText } from '../settings.ts';
import { downloadCache, sourceCache, type ToolNeeds } from '../toolchains.ts';
import { GO_SETTINGS } from '../variables.ts';

export function goNeeds({ env, home, config, cache }: UserFolders): ToolNeeds {
  const fileIn = (folder: string): string =>
    join(nativeFolder(home, 'Application Support', folder), 'go/env');
  const text = env.GOENV === 'off' ? '' : (readText(absolute(env.GOENV) ?? fileIn(config)) ?? '');
  const saved = Object.fromEntries(
    [...text.matchAll(/^(\w+)=(.*)$/gm)].map(([, key = '', value]) => [key, value]),
  );
  // An empty variable counts as unset.
  const folder = (name: string): string | undefined =>
    absolute(env[name]?.split(delimiter)[0]) ?? absolute(saved[name]?.split(delimiter)[0]);
  const goPath = folder('GOPATH') ?? join(home, 'go');
  const lines = Object.entries(keepAllowed(saved, GO_SETTINGS)).map(
    ([key, value]) => `${key}=${String(value)}\n`,
  );
  return {
    caches: [
      sourceCache('gomodules', folder('GOMODCACHE') ?? join(goPath, 'pkg/mod'), 'GOMODCACHE'),
      downloadCache(
        'gobuild',
        folder('GOCACHE') ?? join(nativeFolder(home, 'Caches', cache), 'go-build'),
        'GOCACHE',
      ),
    ],
    settingsFiles: { [fileIn(join(home, '.config'))]: lines.join('') },
    // The checksum database's state is in `pkg/sumdb`.
    stateFolders: [goPath],
  };
}
