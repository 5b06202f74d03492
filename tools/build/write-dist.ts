import { randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { dist } from '../paths.mjs';

export interface DistFile {
  readonly name: string;
  readonly text: string;
}

/** Puts files into `dist/` by rename, so that a starting process never reads half of one. */
export async function writeDist(files: readonly DistFile[]): Promise<void> {
  await mkdir(dist, { recursive: true });
  await Promise.all(
    files.map(async ({ name, text }) => {
      const draft = path.join(dist, `.${randomUUID()}`);
      await writeFile(draft, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
      await rename(draft, path.join(dist, name));
    }),
  );
}
