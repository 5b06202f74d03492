import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { BenchFolder } from './bench-folder.ts';

const FILES_IN_A_MODULE = 20;

/** A file that every repository of `makeLargeRepository` has. */
export const SOURCE_FILE = 'src/part-0/module-0/file-0.js';

/** Makes a clean, packed git repository of so many one-line files. Git ignores `node_modules` there. */
export function makeLargeRepository(bench: BenchFolder, files: number): string {
  const cwd = bench.folder(`files-${files}`);
  for (let module = 0; module < files / FILES_IN_A_MODULE; module++) {
    const name = `src/part-${module % 100}/module-${module}`;
    fillFolder(path.join(cwd, name), FILES_IN_A_MODULE, (file) => `export default '${name}/${file}';\n`);
  }
  writeFileSync(path.join(cwd, '.gitignore'), 'node_modules\n');
  commitAll(bench, cwd);
  bench.time('git', ['gc', '--quiet'], { cwd });
  // Refresh git's index and flush the writes now, so that neither slows the samples.
  bench.time('git', ['status'], { cwd });
  bench.time('sync', []);
  return cwd;
}

export function fillFolder(folder: string, files: number, content: (file: number) => string | Buffer): void {
  mkdirSync(folder, { recursive: true });
  for (let file = 0; file < files; file++) writeFileSync(path.join(folder, `file-${file}.js`), content(file));
}

/** Makes a git repository of 100 small files. */
export function makeRepository(bench: BenchFolder): string {
  const cwd = bench.folder('repository');
  for (let file = 0; file < 100; file++) writeFileSync(path.join(cwd, `${file}.txt`), `File ${file}\n`);
  commitAll(bench, cwd);
  return cwd;
}

/** Makes a folder a git repository of one commit. */
export function commitAll(bench: BenchFolder, cwd: string): void {
  const author = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  bench.time('git', ['init', '--initial-branch=main'], { cwd });
  // This has git write the files to one pack, which takes far less time than a loose object for each.
  bench.time('git', ['-c', 'core.bigFileThreshold=1', 'add', '.'], { cwd });
  bench.time('git', [...author, '-c', 'gc.auto=0', 'commit', '--quiet', '--message=Begin'], { cwd });
}
