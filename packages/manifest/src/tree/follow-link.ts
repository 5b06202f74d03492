import type { Stats } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, isWithin } from '@farero/base';
import { isGitFolder } from './portable-names.ts';

/** Resolves a link, or says why it is left out. `trail` has the real folders that the walk came through. */
export async function followLink(
  link: string,
  root: string,
  trail: readonly string[],
): Promise<{ real: string; kind: Stats } | { refusal: string }> {
  let real: string;
  try {
    real = await realpath(link);
  } catch (error) {
    return { refusal: `This link leads nowhere (${codeOf(error) ?? 'unknown error'}).` };
  }
  if (!isWithin(root, real)) return { refusal: 'This link leads out of the package.' };
  if (path.relative(root, real).split(path.sep).some(isGitFolder))
    return { refusal: 'This link leads into .git.' };
  if (trail.some((folder) => isWithin(real, folder))) {
    return { refusal: 'This link leads to a folder that holds it.' };
  }
  return { real, kind: await stat(real) };
}
