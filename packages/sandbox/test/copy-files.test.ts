import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { copyFiles } from '../src/clone/copy-files.ts';

test('files that come and go, as under a build or an editor, do not fail a copy', async () => {
  const source = emptyFolder();
  const names = Array.from({ length: 16 }, (_, index) => `passing-${index}`);
  writeFileSync(join(source, 'steady'), 'x');
  const churn = `const names = process.argv.slice(1);
    for (fs.writeSync(1, 'begun'); ; names.forEach((name) => fs.unlinkSync(name)))
      names.forEach((name, index) => (index % 2 ? fs.writeFileSync(name, 'x') : fs.symlinkSync('steady', name)));`;
  const builder = spawn(process.execPath, ['-e', churn, ...names], { cwd: source });
  onTestFinished(() => builder.kill('SIGKILL') && once(builder, 'exit'));
  await once(builder.stdout, 'data');

  const files = [...names, 'steady'].map((name) => join(source, name));
  for (let round = 0; round < 50; round++) {
    const dest = emptyFolder();
    await copyFiles(source, dest, files);
    expect(readdirSync(dest)).toContain('steady');
  }
});
