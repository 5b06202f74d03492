import { createCipheriv } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const FILES_PER_FOLDER = 10;
const ZEROS = Buffer.alloc(2 ** 20);

/** Sizes that fall off as 1/rank, as in a package that bundles its dependencies: a few are huge, most are small. */
export function spreadSizes(count: number, total: number): number[] {
  const weights = Array.from({ length: count }, (_, index) => 1 / (index + 1));
  const sum = weights.reduce((a, b) => a + b);
  return weights.map((weight) => Math.round((total * weight) / sum));
}

/** Writes a valid package with a manifest, a skill and a file of each size. Its bytes are the same every time. */
export function writePackage(folder: string, sizes: readonly number[]): void {
  const create = (name: string, text = ''): string => {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
    return file;
  };
  const $schema = 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json';
  create('plugin.json', JSON.stringify({ $schema, name: 'large', version: '1.0.0' }));
  create('skills/look/SKILL.md', '---\nname: look\ndescription: Looks around.\n---\nLook around.\n');

  // A key stream from a fixed key is seeded noise, which no file system can compress or leave as a hole.
  const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
  for (const [index, size] of sizes.entries()) {
    const file = create(`node_modules/part-${Math.floor(index / FILES_PER_FOLDER)}/${index}.bin`);
    for (let left = size; left > 0; left -= ZEROS.length) {
      appendFileSync(file, noise.update(ZEROS.subarray(0, left)));
    }
  }
}
