import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, quote, type Diagnostic } from '@farero/base';
import { snapshotPackage } from '../folder.ts';
import type { PackageFormat } from '../format.ts';
import { invalidPackage } from '../invalid-package.ts';
import { refuse } from '../tree/entry-checker.ts';
import { listFiles } from '../tree/list-tree.ts';
import type { PackageFile } from '../tree/measure.ts';
import { isAppleDouble, withTemporaryFolder } from './archive.ts';

export interface Packed {
  name: string;
  version?: string;
  /** Absolute. */
  path: string;
  /** Of the archive, in hex. */
  sha256: string;
  digest: string;
  diagnostics: Diagnostic[];
}

/**
 * Writes a valid package as an archive, in one step. The same files give the same bytes.
 * `check` sees the files first, and may throw to refuse them.
 */
export async function packPackage(
  folder: string,
  out: string,
  check?: (files: readonly PackageFile[]) => Promise<void>,
  formats?: readonly PackageFormat[],
): Promise<Packed> {
  // This also keeps a typo from overwriting one of the package's own files.
  if (!/\.(tgz|tar\.gz)$/i.test(out)) {
    throw new FareroError('usage', 'not-an-archive-name', `${quote(out)} does not end in .tgz or .tar.gz.`, {
      hint: 'Name the archive as in --out my-team.tgz.',
    });
  }
  const earlier = await realpath(out).catch(() => undefined);
  // From a copy, so that the digest is that of the packed bytes even if the folder changes meanwhile.
  return withTemporaryFolder(async (copy) => {
    const {
      package: pack,
      digest,
      diagnostics,
    } = await snapshotPackage(folder, copy, { except: earlier, formats });
    if (pack === undefined || digest === undefined) {
      throw invalidPackage(diagnostics, `The package in ${folder}`);
    }
    const files = await listFiles(copy);
    await refuseAppleDoubles(files);
    await check?.(files);
    const target = path.resolve(out);
    const sha256 = await (await import('./write-archive.ts')).writeArchive(files, target);
    return { name: pack.name, version: pack.version, path: target, sha256, digest, diagnostics };
  });
}

/** Unpacking drops macOS's metadata files, so the archive would not have the folder's digest. */
async function refuseAppleDoubles(files: readonly PackageFile[]): Promise<void> {
  for (const { path: file, real } of files) {
    if (!(await isAppleDouble(real))) continue;
    const message = 'This file holds macOS metadata, which an archive does not carry.';
    refuse(file, { code: 'macos-metadata', message, fix: 'Delete it, or run dot_clean on the folder.' });
  }
}
