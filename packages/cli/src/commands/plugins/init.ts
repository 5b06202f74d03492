import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { FareroError, messageOf, quote } from '@farero/base';
import type { Outcome } from '../../outcome.ts';
import { initView } from '../../views/init.ts';

const STARTER = fileURLToPath(new URL('../examples/starter', import.meta.url));

/** Copies the starter package under the folder's name. It replaces no file. */
export async function init(folder: string): Promise<Outcome> {
  const target = path.resolve(folder);
  const name = packageNameOf(path.basename(target));
  const files = (await readdir(STARTER, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(STARTER, path.join(entry.parentPath, entry.name)))
    .sort();

  const taken = files.find((file) => existsSync(path.join(target, file)));
  if (taken !== undefined) {
    throw new FareroError('refused', 'file-exists', `${path.join(folder, taken)} exists already.`, {
      hint: 'Name a new folder.',
    });
  }
  for (const file of files) {
    const text = await readFile(path.join(STARTER, file), 'utf8');
    await create(path.join(target, file), text.replaceAll('"starter"', `"${name}"`));
  }
  return { fields: { name, path: target, files }, stdout: initView(folder, name, files) };
}

function packageNameOf(folderName: string): string {
  const plain = folderName.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().slice(0, 64);
  const words = plain.match(/[a-z0-9]+/g);
  if (words !== null) return words.join('-');
  throw new FareroError('usage', 'bad-name', `No package name can be made from ${quote(folderName)}.`, {
    hint: "Put a letter from a to z, or a digit, in the folder's name.",
  });
}

async function create(file: string, text: string): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, text, { flag: 'wx' });
  } catch (cause) {
    throw new FareroError('failed', 'cannot-write', `${file} cannot be written: ${messageOf(cause)}`, {
      hint: 'Name a folder that you may write to.',
      cause,
    });
  }
}
