import { existsSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { labFolder } from '../lab/folders.ts';

const prefix = path.join(labFolder, 'actionlint');

/** Installs actionlint and shellcheck, and gives the folder that has them. */
export async function installActionlint(): Promise<string> {
  const programs = path.join(prefix, 'bin');
  if (['actionlint', 'shellcheck'].every((name) => existsSync(path.join(programs, name)))) return programs;
  await execa`micromamba create --quiet --yes --prefix ${prefix} --override-channels --channel conda-forge actionlint shellcheck`;
  return programs;
}
