import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../testing/empty-folder.ts';
import { compile } from '../compile.ts';

function program(code) {
  const file = path.join(emptyFolder(), 'main.js');
  writeFileSync(file, code);
  return { input: file };
}

test('an import that is not found stops the build', async () => {
  await expect(compile(program(`import 'no-such-library';`))).rejects.toThrow(/no-such-library/);
});

test('a warning that the build is slow does not', async () => {
  const slow = {
    name: 'slow',
    buildStart() {
      this.warn({ code: 'PLUGIN_TIMINGS', message: 'Slow.' });
    },
  };
  expect((await compile({ ...program('console.log(1);'), plugins: [slow] })).entries).toHaveLength(1);
});
