import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { FareroError } from '@farero/base';
import { MAX_ARCHIVE_BYTES } from '@farero/manifest';
import type { CommittedFiles } from '@farero/sandbox';
import { fetchFile } from '../archives.ts';
import type { Fetched, FetchRequest } from '../fetched.ts';
import { writePackage } from './github.ts';
import { createRepository, listCommitted } from './repository.ts';

/** Takes a folder or an archive of the person's repository as it is in a commit. `given` is its path in the work tree. */
export async function fetchCommitted(at: CommittedFiles, { given, scratch }: FetchRequest): Promise<Fetched> {
  const name = path.relative(at.root, given);
  const tree = await at.findFolder(name);
  if (tree !== undefined) {
    const repository = await createRepository(name, scratch, tree.length === 64 ? 'sha256' : 'sha1');
    await writeFile(path.join(repository.folder, 'objects/info/alternates'), `${at.objects}\n`);
    return writePackage(repository, await listCommitted(repository, tree, ['']), scratch, given);
  }
  const bytes = await at.read(name, MAX_ARCHIVE_BYTES);
  if (typeof bytes === 'string') {
    throw new FareroError(
      'usage',
      'no-such-folder',
      `There is no folder or archive at ${at.commit}:${name}.`,
      {
        hint: 'Commit the package along with its pin.',
      },
    );
  }
  const archive = path.join(scratch, path.basename(name));
  await writeFile(archive, bytes);
  return { ...(await fetchFile(archive, { given, scratch })), source: given };
}
