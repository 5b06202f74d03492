import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { readResultSchema } from '../../src/plan/result-schema.ts';
import { readSimulation } from '../../src/plan/simulation.ts';

/** Reads `text` through a pipe, as a shell's `<(...)` gives it. */
async function piped(text, read) {
  const folder = emptyFolder();
  const pipe = path.join(folder, 'pipe');
  execFileSync('mkfifo', [pipe]);
  return (await Promise.all([read(pipe), writeFile(pipe, text)]))[0];
}

test('a result schema may come through a pipe, up to its limit', async () => {
  await expect(piped('{'.padEnd(64 * 1024), readResultSchema)).rejects.toThrow('It is not JSON.');
  await expect(piped('{}'.padEnd(64 * 1024 + 1), readResultSchema)).rejects.toThrow('limit of 64 KiB');
});

test('a script through a pipe is refused past its limit', async () => {
  const read = (pipe) => readSimulation('/', pipe, [], () => undefined);
  await expect(piped('{}'.padEnd(32 * 2 ** 20 + 1), read)).rejects.toThrow('limit of 32 MiB');
});
