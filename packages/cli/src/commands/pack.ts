import path from 'node:path';
import { packPackage } from '@farero/manifest';
import { refusePrivateFiles } from '@farero/plugins';
import type { Outcome } from '../outcome.ts';
import { facts, line } from '../output/blocks.ts';
import { diagnosticLines } from '../views/diagnostics.ts';
import { packageTitle } from '../views/validation.ts';

/** Needs no home folder, so it works in any build job. */
export async function pack(folder: string, out: string): Promise<Outcome> {
  const packed = await packPackage(folder, out, (files) => refusePrivateFiles(folder, files));
  const checksums = facts(
    [
      ['SHA-256', packed.sha256],
      ['Digest', packed.digest],
    ],
    2,
  );
  return {
    fields: packed,
    stdout: [line('Packed ', packageTitle(packed), ` into ${out}`), checksums],
    stderr: diagnosticLines(
      packed.diagnostics.map((fault) => ({ ...fault, file: path.join(folder, fault.file) })),
    ),
  };
}
