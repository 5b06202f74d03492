import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { decodeText, FareroError, quote, suggest } from '@farero/base';

export const SKILL_FILE = 'SKILL.md';
const MAX_BYTES = 1024 * 1024;

/** Finds `requested` among `files`. Only a listed file is ever opened, so no path can lead out of the skill. */
export function findSkillFile(requested: string, files: readonly string[]): string {
  const name = path.posix.normalize(requested.replaceAll('\\', '/')).normalize();
  const found = files.find((file) => file.normalize() === name);
  if (found !== undefined) return found;

  const hint = suggest(name, files, 'The skill has no files.');
  if (name.startsWith('/') || name.split('/')[0] === '..') {
    throw new FareroError('refused', 'outside-skill', `${quote(requested)} is outside the skill's folder.`, {
      hint: `Give a path relative to that folder. ${hint}`,
    });
  }
  throw new FareroError('usage', 'unknown-file', `The skill has no file ${quote(requested)}.`, { hint });
}

export async function sizeOfSkillFile(folder: string, file: string): Promise<number> {
  return (await stat(path.join(folder, file))).size;
}

export async function readSkillFile(folder: string, file: string): Promise<string> {
  const hint = 'The guide reads UTF-8 text files of up to 1 MiB.';
  if ((await sizeOfSkillFile(folder, file)) > MAX_BYTES) {
    throw new FareroError('refused', 'file-too-large', `${quote(file)} is over 1 MiB.`, { hint });
  }
  const decoded = decodeText(await readFile(path.join(folder, file)), file);
  if (!decoded.ok)
    throw new FareroError('refused', 'not-utf8', `${quote(file)} is not UTF-8 text.`, { hint });
  return decoded.text.replaceAll('\r\n', '\n');
}
