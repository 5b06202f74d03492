import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { validatePackage } from '@farero/agent-files';
import { FareroError } from '@farero/base';
import { invalidPackage, listFiles, withUnpacked } from '@farero/manifest';
import { checksumOf } from '../archives.ts';
import { refuseSecretFiles } from '../private-files.ts';
import type { Entry } from './index.schema.ts';

export const releaseOf = ({ name, version }: Entry): string => `${name}@${version}`;

/** An entry for each archive at the top of a folder that is served at `base`. */
export async function listArchives(folder: string, base: URL): Promise<Entry[]> {
  const files = (await readdir(folder)).filter((file) => /^[^.].*\.(tgz|tar\.gz)$/i.test(file)).sort();
  const entries = new Map<string, Entry>();
  for (const file of files) {
    const entry = await entryOf(path.join(folder, file), new URL(encodeURIComponent(file), base));
    const twin = entries.get(releaseOf(entry));
    if (twin !== undefined) {
      const message = `${file} and ${path.posix.basename(twin.source.url)} both hold ${releaseOf(entry)}.`;
      throw new FareroError('refused', 'duplicate-version', message, {
        hint: 'Remove one, or give it another version and pack it again.',
      });
    }
    entries.set(releaseOf(entry), entry);
  }
  return [...entries.values()];
}

async function entryOf(archive: string, url: URL): Promise<Entry> {
  const { package: pack, digest, diagnostics } = await validatePackage(archive);
  if (pack === undefined) throw invalidPackage(diagnostics, `The package in ${archive}`);
  // The archive may come from tar, npm, or a release of farero that did not check for secrets.
  await withUnpacked(archive, async (folder) => refuseSecretFiles(archive, await listFiles(folder)));
  const { name, version, description } = pack;
  if (!version) {
    throw new FareroError('refused', 'version-needed', `The package in ${archive} has no version.`, {
      hint: 'Add one to its plugin.json, and pack it again.',
    });
  }
  const source = { url: url.href, sha256: await checksumOf(archive) };
  return { id: name, name, version, description, source, digest };
}
