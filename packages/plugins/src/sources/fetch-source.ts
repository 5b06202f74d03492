import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, isWithin, quote, withoutSecrets } from '@farero/base';
import { isArchive } from '@farero/manifest';
import { listDirectories, type Engine } from '@farero/store';
import { openRevision } from '../revisions/open-revision.ts';
import { parseChecksum } from './address.ts';
import { fetchFile, fetchHttps } from './archives.ts';
import { fetchListed } from './directory/fetch-listed.ts';
import type { Fetched, FetchRequest } from './fetched.ts';
import { fetchGithub } from './git/github.ts';

const ADDRESS = /^(git@|[a-z][a-z+]*:\/\/)/i;
const LISTED_NAME = /^[a-z0-9][a-z0-9.-]*(@[^/]+)?$/;
const ARCHIVE_NAME = /\.(tgz|tar\.gz)$/i;

export async function fetchSource(
  engine: Engine,
  asked: FetchRequest,
  relativeTo = engine.cwd,
): Promise<Fetched> {
  const { given } = asked;
  const request = { ...asked, sha256: asked.sha256 === undefined ? undefined : parseChecksum(asked.sha256) };
  const local = path.resolve(relativeTo, given);

  if (/^https:\/\//i.test(given)) return fetchHttps(request);
  if (ADDRESS.test(given)) throw unsupported(given);
  if (given.startsWith('github:')) {
    refuseChecksum(request);
    return fetchGithub(request);
  }
  if (given.startsWith('sha256:')) {
    refuseChecksum(request);
    const { folder, source, digest, skillSourceCommit } = await openRevision(engine, given);
    return { folder, source, revision: { digest, skillSourceCommit } };
  }
  if (await isArchive(local)) return fetchFile(local, request);
  if (given !== '' && (await stat(local).catch(() => undefined))?.isDirectory()) {
    refuseChecksum(request);
    await refuseHome(engine, local);
    return { folder: local, source: local };
  }
  if (!isListed(engine, given)) throw notFound(given, local);
  return fetchListed(engine, request);
}

function isListed({ database }: Engine, given: string): boolean {
  if (given.startsWith('directory:')) return true;
  return LISTED_NAME.test(given) && !ARCHIVE_NAME.test(given) && listDirectories(database).length > 0;
}

/** A snapshot of such a folder would include the settings and every earlier snapshot. */
async function refuseHome({ home }: Engine, folder: string): Promise<void> {
  if (!isWithin(await realpath(folder), await realpath(home.folder))) return;
  throw new FareroError('refused', 'home-in-source', `${folder} holds the home folder, ${home.folder}.`, {
    hint: "Name the package's own folder, or set FARERO_HOME to a place outside it.",
  });
}

/** If the checksum were ignored, the user would believe that it was checked. */
function refuseChecksum({ given, sha256 }: FetchRequest): void {
  if (sha256 === undefined) return;
  throw new FareroError(
    'usage',
    'needless-checksum',
    `${quote(given)} is not an archive, so it has no SHA-256.`,
    {
      hint: 'Leave out --sha256.',
    },
  );
}

function unsupported(given: string): FareroError {
  const message = `${quote(withoutSecrets(given))} is not a kind of source that farero takes.`;
  return new FareroError('refused', 'unsupported-source', message, {
    hint: 'Give an archive as https://HOST/FILE#sha256=HEX, or a repository as github:OWNER/REPO[/PATH]@COMMIT.',
  });
}

function notFound(given: string, local: string): FareroError {
  const message = given === '' ? 'The source is empty.' : `There is no folder or archive at ${local}.`;
  return new FareroError('usage', 'no-such-folder', message, {
    hint: 'Name the folder that holds plugin.json, or an archive of it.',
  });
}
