import { expect, test } from 'vitest';
import { fingerprint } from './support/fingerprint.ts';
import { createPerson, MODES, sayResult, shell } from './support/person.ts';

test.each(MODES)('git shows a changed LFS file to a reader and a writer %s', async (_, overlays) => {
  const { checkout, sh, start } = await createPerson({ overlays });
  await sh(`
    git init --quiet; git lfs install; git lfs track '*.bin'
    echo one > data.bin; git add --all; git commit --message Start
    echo two >> data.bin`);
  const steps = [shell('git status --short; git diff'), sayResult];
  // The pointer of the new contents, which only the filter can make.
  const shown = /^exit 0\n M data.bin\n[^]*\n\+size 8\b/;
  const before = fingerprint(checkout);

  expect((await start('read', { reader: steps })).report).toMatch(shown);
  expect(fingerprint(checkout)).toEqual(before);
  expect((await start('write', { writer: steps })).report).toMatch(shown);
  const cloned = await start('write', { writer: steps }, ['--worktree']);
  expect(cloned.report).toMatch(shown);
});
