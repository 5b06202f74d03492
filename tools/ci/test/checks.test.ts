import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../testing/empty-folder.ts';

function run(script, argument, files) {
  const cwd = emptyFolder();
  for (const [name, value] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    writeFileSync(path.join(cwd, name), JSON.stringify(value));
  }
  return execaNode(new URL(`../${script}`, import.meta.url), [argument], {
    cwd,
    extendEnv: false,
    env: {},
    reject: false,
  });
}

const results = (numPassedTests, numFailedTests, numPendingTests = 0) => ({
  numPassedTests,
  numFailedTests,
  numPendingTests,
  numTodoTests: 0,
});

test.each([
  [
    { 'a.exit': 0, 'a/1.json': results(3, 0), 'b.exit': 0, 'b/1.json': results(2, 0) },
    '5 passed, 0 failed',
    0,
  ],
  [{ 'a.exit': 0, 'a/1.json': results(3, 0, 1) }, '1 skipped\n3 passed, 0 failed', 0],
  [{ 'a.exit': 1, 'a/1.json': results(3, 2) }, '3 passed, 2 failed', 1],
  [{ 'a.exit': 1, 'a/1.json': results(3, 0) }, '3 passed, 1 failed', 1],
  [{ 'a.exit': 0, 'a/1.json': results(3, 0), 'lint.exit': 2 }, '3 passed, 1 failed', 1],
  [{ 'a.exit': 1, 'a/1.json': results(3, 1), 'a/2.json': results(2, 1) }, '5 passed, 2 failed', 1],
  [{ 'lint.exit': 0 }, '0 passed, 0 failed', 1],
])('the tally of %j', async (files, stdout, exitCode) => {
  expect(await run('tally.mjs', '.', files)).toMatchObject({ stdout, exitCode });
});

test.each([
  ['packages/base', 0],
  ['https://mirror.example/a/-/a-1.0.0.tgz', 1],
])('a lockfile that resolves a package to %s exits %i', async (resolved, exitCode) => {
  const lockfile = { packages: { 'node_modules/a': { resolved }, 'node_modules/b': {} } };
  expect(await run('lockfile.mjs', 'lock.json', { 'lock.json': lockfile })).toMatchObject({ exitCode });
});
