import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { dist } from '../../paths.mjs';
import { emptyFolder } from '../../testing/empty-folder.ts';

const node = (args, cwd) => execa(process.execPath, args, { cwd, env: {}, extendEnv: false });

test("V8 takes the build's bytecode", async () => {
  const [chunk] = /chunk-.*\.js/.exec(readFileSync(path.join(dist, 'farero.js'), 'utf8'));
  const script = `require('./chunks.cjs').scriptOf('${chunk}').cachedDataRejected`;
  expect((await node(['-p', script], dist)).stdout).toBe('false');
});

test('a program runs the same with bytecode, with none, and with some that was cut short', async () => {
  const folder = emptyFolder();
  for (const name of ['chunks.cjs', 'precompile.cjs']) cpSync(path.join(dist, name), path.join(folder, name));
  // The two require each other, as chunks may.
  writeFileSync(
    path.join(folder, 'chunk-a.js'),
    `exports.name = 'a'; console.log(require('./chunk-b.js').greet(), require('node:path').basename(__filename));`,
  );
  writeFileSync(path.join(folder, 'chunk-b.js'), `exports.greet = () => require('./chunk-a.js').name + 'b';`);
  const run = async () => (await node(['-e', `require('./chunks.cjs').load('./chunk-a.js')`], folder)).stdout;
  expect(await run()).toBe('ab chunk-a.js');

  await node(['precompile.cjs'], folder);
  expect(await run()).toBe('ab chunk-a.js');

  const [made] = readdirSync(path.join(folder, 'bytecode'));
  const bytecode = path.join(folder, 'bytecode', made, 'chunk-b.js');
  writeFileSync(bytecode, readFileSync(bytecode).subarray(0, 100));
  expect(await run()).toBe('ab chunk-a.js');
});
