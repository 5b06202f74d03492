import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine, FARERO, withReceipt } from '../support/farero.ts';

const PARTS = ['package.json', 'dist', 'node_modules/better-sqlite3/package.json'];

test.each([
  ['was never built', false],
  ['cannot be loaded', true],
])('a SQLite driver that %s is named, with the fix', async (_, isThere) => {
  const { work, write, launch } = createMachine();
  for (const part of PARTS)
    cpSync(path.join(FARERO, '../..', part), path.join(work, part), { recursive: true });
  if (isThere)
    write('node_modules/better-sqlite3/build/Release/better_sqlite3.node', 'built for another Node');
  const { exitCode, receipt } = withReceipt(
    await launch(process.execPath, ['dist/farero.js', 'runs', 'list', '--json']),
  );
  expect([exitCode, receipt.error.code]).toEqual([5, 'driver-missing']);
});
