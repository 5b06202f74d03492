// The packages that come with farero. Each is used wherever no pinned or installed package has its name.
import { fileURLToPath } from 'node:url';
import { FareroError, messageOf } from '@farero/base';
import { digestPackage, loadPackage } from '@farero/manifest';
import type { Engine } from '@farero/store';
import { findDataOwner } from '../data/data-owner.ts';
import { snapshotSource } from '../sources/snapshot.ts';
import type { PinnedPackage } from './pinned-package.ts';

export const BUNDLED_PACKAGES = ['change-review', 'change-build'];

/** From this source file, or from a chunk in `dist/`. */
const EXAMPLES = import.meta.url.endsWith('.ts') ? '../../../../examples/' : '../examples/';

export function bundledFolder(name: string): string {
  return fileURLToPath(new URL(EXAMPLES + name, import.meta.url));
}

/** Reads the package where it is, for a listing. It stores nothing. */
export async function readBundled({ database }: Engine, name: string): Promise<PinnedPackage> {
  const folder = bundledFolder(name);
  const [pack, digest] = await Promise.all([loadPackage(folder), digestPackage(folder)]).catch(
    (cause: unknown) => {
      const message = `The package ${name} that comes with farero is damaged. ${messageOf(cause)}`;
      throw new FareroError('unavailable', 'revision-damaged', message, {
        hint: 'Install farero again.',
        cause,
      });
    },
  );
  const owner = findDataOwner(database, { name, source: folder });
  return { name, version: pack.version, digest, source: folder, owner, folder, package: pack, bundled: true };
}

/** Stores it as a revision, so that a run keeps its files when farero is upgraded. */
export async function storeBundled(engine: Engine, name: string): Promise<PinnedPackage> {
  return { ...(await snapshotSource(engine, (await readBundled(engine, name)).folder)), bundled: true };
}
