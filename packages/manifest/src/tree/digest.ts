import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { inBatches } from './in-batches.ts';
import { measure } from './measure.ts';
import type { Tree } from './tree.ts';

/** Pins and stored revisions depend on this exact form, which docs/packages.md sets out. */
export async function digestTree(tree: Tree): Promise<string> {
  const lines = await inBatches(await measure(tree), async ({ path, real, executable }) => ({
    // Some file systems hand back names decomposed.
    name: Buffer.from(`${path.normalize('NFC')}\n`),
    head: `${executable ? 755 : 644} ${await hashFile(real)} `,
  }));
  const hash = createHash('sha256');
  for (const { head, name } of lines.sort((a, b) => a.name.compare(b.name))) hash.update(head).update(name);
  return `sha256:${hash.digest('hex')}`;
}

async function hashFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
