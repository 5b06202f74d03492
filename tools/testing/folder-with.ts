import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { emptyFolder } from './empty-folder.ts';

type Maker = (file: string) => void;

export const link =
  (target: string): Maker =>
  (file) =>
    symlinkSync(target, file);

/** A temporary folder with these files: text, bytes, JSON, or a function that makes the file. */
export function folderWith(files: Record<string, unknown>): string {
  const folder = emptyFolder();
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content === 'function') (content as Maker)(file);
    else if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(file, content);
    else writeFileSync(file, JSON.stringify(content, null, 2));
  }
  return folder;
}
