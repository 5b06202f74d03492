import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';

async function startUser(folder) {
  const args = ['--import', 'tsx', 'fixtures/use-temporaries.ts', folder];
  const child = spawn(process.execPath, args, { cwd: import.meta.dirname, detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child;
}

test("a killed process's temporary files and folders go, and another's stay", async () => {
  const folder = emptyFolder();
  writeFileSync(path.join(folder, 'settings'), 'whole');
  await startUser(folder);
  const others = readdirSync(folder);
  const killed = await startUser(folder);
  expect([others.length, readdirSync(folder).length]).toEqual([4, 7]);

  process.kill(-killed.pid, 'SIGKILL');

  await expect.poll(() => readdirSync(folder)).toEqual(others);
  expect(readFileSync(path.join(folder, 'settings'), 'utf8')).toBe('whole');
});
