import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { copyFiles } from '../src/clone/copy-files.ts';
import { temporaryFolder } from './support/files.ts';
import { everythingIn } from './support/saving.ts';

/** Runs a script that never ends, and resolves once it has begun. */
async function keepRunning(script, args, cwd) {
  const child = spawn(process.execPath, ['-e', script, ...args], { cwd });
  onTestFinished(() => child.kill('SIGKILL') && once(child, 'exit'));
  await once(child.stdout, 'data');
}

test('files that come and go, as under a build or an editor, do not fail a copy', async () => {
  const source = emptyFolder();
  const names = Array.from({ length: 16 }, (_, index) => `passing-${index}`);
  writeFileSync(join(source, 'steady'), 'x');
  const churn = `const names = process.argv.slice(1);
    for (fs.writeSync(1, 'begun'); ; names.forEach((name) => fs.unlinkSync(name)))
      names.forEach((name, index) => (index % 2 ? fs.writeFileSync(name, 'x') : fs.symlinkSync('steady', name)));`;
  await keepRunning(churn, names, source);

  const files = [...names, 'steady'].map((name) => join(source, name));
  for (let round = 0; round < 50; round++) {
    const dest = emptyFolder();
    await copyFiles(source, dest, files);
    expect(readdirSync(dest)).toContain('steady');
  }
});

test('keeps content, modes and times, leaves what is there already, and passes over a pipe', async () => {
  const files = { empty: '', small: 'x', large: 'y'.repeat(200_000), 'dír/nämé': 'z' };
  const [source, dest] = [temporaryFolder({ ...files, taken: 'new' }), temporaryFolder({ taken: 'old' })];
  execFileSync('mkfifo', [join(source, 'pipe')]);
  for (const name of Object.keys(files)) {
    chmodSync(join(source, name), 0o771);
    utimesSync(join(source, name), 1e9, 1e9);
  }
  const names = [...Object.keys(files), 'taken', 'pipe'];
  await copyFiles(
    source,
    dest,
    names.map((name) => join(source, name)),
  );
  expect([everythingIn(dest), readdirSync(dest).includes('pipe')]).toEqual([
    { ...files, taken: 'old' },
    false,
  ]);
  for (const name of Object.keys(files))
    expect(statSync(join(dest, name))).toMatchObject({ mode: 0o100771, mtimeMs: 1e12 });
});

// Elsewhere a file cannot be opened by way of its open folder.
test.runIf(process.platform === 'linux').each(['dir', 'dir/file'])(
  'copies nothing through a link that takes the place of %s meanwhile',
  async (name) => {
    const [source, outside] = [
      temporaryFolder({ 'dir/file': 'own' }),
      temporaryFolder({ 'dir/file': 'OUTSIDE' }),
    ];
    const swap = `const [name, target] = process.argv.slice(1);
      fs.symlinkSync(target, 'link');
      const moves = [[name, 'real'], ['link', name], [name, 'link'], ['real', name]];
      for (fs.writeSync(1, 'begun'); ; ) for (const [from, to] of moves) fs.renameSync(from, to);`;
    await keepRunning(swap, [name, join(outside, name)], source);

    const dest = emptyFolder();
    for (let round = 0; round < 1000; round++)
      await copyFiles(source, join(dest, String(round)), [join(source, 'dir/file')]);
    expect(Object.values(everythingIn(dest))).not.toContain('OUTSIDE');
  },
);
