import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { FareroError } from '@farero/base';
import type { PluginContext } from './context.ts';

const OTHER_SOURCES = /^(github:|git@|sha256:|[a-z+]+:\/\/)|\.(tgz|tar\.gz|zip)$/i;

/** The absolute path of the folder that `source` names. Folders are the only kind of source so far. */
export async function resolveSource({ home, cwd }: PluginContext, source: string): Promise<string> {
  const folder = path.resolve(cwd, source);
  const stats = source === '' ? undefined : await stat(folder).catch(() => undefined);
  if (stats?.isDirectory() !== true) throw notAFolder(source, folder);

  // Each snapshot would take in the store, and with it the settings and the snapshots before.
  const inside = path.join(await realpath(folder), path.sep);
  if (path.join(await realpath(home.folder), path.sep).startsWith(inside)) {
    throw new FareroError('refused', 'home-in-source', `${folder} holds the home folder, ${home.folder}.`, {
      hint: "Name the package's own folder, or set FARERO_HOME to a place outside it.",
    });
  }
  return folder;
}

function notAFolder(source: string, folder: string): FareroError {
  if (OTHER_SOURCES.test(source)) {
    return new FareroError(
      'refused',
      'unsupported-source',
      `${source} is not a folder, the only kind of source that this release takes.`,
      {
        hint: 'Download or unpack the package, then name the folder that holds its plugin.json.',
      },
    );
  }
  const message = source === '' ? 'The source is empty.' : `There is no folder at ${folder}.`;
  return new FareroError('usage', 'no-such-folder', message, {
    hint: 'Name the folder that holds plugin.json.',
  });
}
