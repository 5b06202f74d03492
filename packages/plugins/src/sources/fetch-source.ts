import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, isWithin, quote, withoutSecrets, type Diagnostic } from '@farero/base';
import { isArchive } from '@farero/manifest';
import { listDirectories } from '@farero/store';
import type { PluginContext } from '../context.ts';
import { openRevision } from '../revisions/open-revision.ts';
import { parseChecksum } from './address.ts';

/** Where a package's files are, once they are on this machine. */
export interface Fetched {
  folder: string;
  /** What `update` reads again. */
  source: string;
  /** The same files on any machine, if `source` does not say that much. */
  pinnedSource?: string;
  /** Warnings about what was left out on the way. */
  diagnostics?: Diagnostic[];
  /** The folder is a stored revision, so it is complete. */
  revision?: { digest: string; skillSourceCommit?: string };
}

/** `scratch` is an empty folder that outlasts the use of the result. */
export interface FetchRequest {
  given: string;
  scratch: string;
  /** Lowercase hex. */
  sha256?: string;
}

const ADDRESS = /^(git@|[a-z][a-z+]*:\/\/)/i;
const LISTED_NAME = /^[a-z0-9][a-z0-9.-]*(@[^/]+)?$/;
const ARCHIVE_NAME = /\.(tgz|tar\.gz)$/i;

/** Each kind's code is loaded when it is met, so that a folder waits for none of it. */
export async function fetchSource(context: PluginContext, asked: FetchRequest): Promise<Fetched> {
  const { given } = asked;
  const request = { ...asked, sha256: asked.sha256 === undefined ? undefined : parseChecksum(asked.sha256) };
  const local = path.resolve(context.cwd, given);

  if (/^https:\/\//i.test(given)) return (await import('./archives.ts')).fetchHttps(request);
  if (ADDRESS.test(given)) throw unsupported(given);
  if (given.startsWith('github:')) {
    refuseChecksum(request);
    return (await import('./git/github.ts')).fetchGithub(request);
  }
  if (given.startsWith('sha256:')) {
    refuseChecksum(request);
    const { folder, source, digest, skillSourceCommit } = await openRevision(context, given);
    return { folder, source, revision: { digest, skillSourceCommit } };
  }
  if (await isArchive(local)) return (await import('./archives.ts')).fetchFile(local, request);
  if (given !== '' && (await stat(local).catch(() => undefined))?.isDirectory()) {
    refuseChecksum(request);
    await refuseHome(context, local);
    return { folder: local, source: local };
  }
  if (!isListed(context, given)) throw notFound(given, local);
  return (await import('./directory/fetch-listed.ts')).fetchListed(context, request);
}

function isListed({ database }: PluginContext, given: string): boolean {
  if (given.startsWith('directory:')) return true;
  return LISTED_NAME.test(given) && !ARCHIVE_NAME.test(given) && listDirectories(database).length > 0;
}

/** Each snapshot would take in the store, and with it the settings and the snapshots before. */
async function refuseHome({ home }: PluginContext, folder: string): Promise<void> {
  if (!isWithin(await realpath(folder), await realpath(home.folder))) return;
  throw new FareroError('refused', 'home-in-source', `${folder} holds the home folder, ${home.folder}.`, {
    hint: "Name the package's own folder, or set FARERO_HOME to a place outside it.",
  });
}

/** To ignore it would let a person believe that it was checked. */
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
