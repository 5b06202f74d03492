import { createHash } from 'node:crypto';
import { hashFile } from './hash-file.ts';
import { measure } from './measure.ts';
import type { Tree } from './tree.ts';

/** Pins and stored revisions depend on this exact form, which docs/reference/format.md sets out. */
export async function digestTree(tree: Tree): Promise<string> {
  // Some file systems hand back names decomposed.
  const files = (await measure(tree))
    .map((file) => ({ ...file, name: Buffer.from(`${file.path.normalize('NFC')}\n`) }))
    .sort((a, b) => a.name.compare(b.name));
  const hash = createHash('sha256');
  for (const { name, real, executable } of files) {
    hash.update(`${executable ? 755 : 644} ${await hashFile(real)} `).update(name);
  }
  return `sha256:${hash.digest('hex')}`;
}
