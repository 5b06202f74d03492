import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, FareroError, type Diagnostic } from '@farero/base';
import { hashFile, invalidPackage, MAX_ARCHIVE_BYTES, unpackArchive } from '@farero/manifest';
import { parseAddress, parseChecksum } from './address.ts';
import { download } from './download.ts';
import type { Fetched, FetchRequest } from './fetched.ts';

const FRAGMENT = '#sha256=';

export async function fetchFile(file: string, { scratch, sha256 }: FetchRequest): Promise<Fetched> {
  if (sha256 !== undefined) await requireChecksum(file, sha256, file);
  return unpack(file, scratch, file);
}

export async function fetchHttps({ given, scratch, sha256: option }: FetchRequest): Promise<Fetched> {
  const url = parseAddress(given);
  const written = url.hash.startsWith(FRAGMENT) ? url.hash.slice(FRAGMENT.length) : undefined;
  url.hash = '';
  const sha256 = option ?? (written === undefined ? undefined : parseChecksum(written));
  if (sha256 === undefined) {
    throw new FareroError('usage', 'checksum-needed', `${url.href} is given without its SHA-256.`, {
      hint: `Add ${FRAGMENT}HEX to the address, with the checksum from its publisher. A repository is github:OWNER/REPO@COMMIT.`,
    });
  }
  const archive = path.join(scratch, 'download.tgz');
  await writeFile(archive, download(url, MAX_ARCHIVE_BYTES));
  await requireChecksum(archive, sha256, url.href);
  return unpack(archive, scratch, `${url.href}${FRAGMENT}${sha256}`);
}

export function checksumOf(file: string): Promise<string> {
  return hashFile(file).catch((cause: unknown) => {
    throw new FareroError('failed', 'unreadable', `${file} cannot be read (${String(codeOf(cause))}).`, {
      hint: 'Check its permissions.',
      cause,
    });
  });
}

async function requireChecksum(file: string, expected: string, origin: string): Promise<void> {
  const actual = await checksumOf(file);
  if (actual === expected) return;
  throw new FareroError(
    'refused',
    'wrong-checksum',
    `${origin} has the SHA-256 ${actual}, not ${expected}.`,
    {
      hint: "Check both with the publisher. The archive's SHA-256 is not the package's digest.",
    },
  );
}

async function unpack(archive: string, scratch: string, source: string): Promise<Fetched> {
  const folder = path.join(scratch, 'unpacked');
  await unpackArchive(archive, folder).catch((error: unknown) => {
    if (!(error instanceof FareroError) || error.status !== 'invalid') throw error;
    throw invalidPackage(error.details.diagnostics as Diagnostic[], `The package in ${source}`);
  });
  return { folder, source };
}
