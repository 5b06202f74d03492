import { existsSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { labFolder } from '../lab/folders.ts';

const prefix = path.join(labFolder, 'temporal');
export const TEMPORAL = path.join(prefix, 'bin', 'temporal');

/** Installs the server that the tests start. */
export async function setup(): Promise<void> {
  if (existsSync(TEMPORAL)) return;
  await execa({
    stdio: 'inherit',
  })`micromamba create --quiet --yes --prefix ${prefix} --override-channels --channel conda-forge temporalio-cli`;
}
