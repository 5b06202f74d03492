import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rescueOnlyCopies } from '../../src/index.ts';
import { addSubmodule, git, repository, temporaryFolder, write } from '../support/files.ts';
import { openRecord } from './support.ts';

test("a file is rescued as the person had it, whatever the run's rounds did to it first", async () => {
  const run = await openRecord(write(repository(), { notes: 'mine', plan: 'mine too' }));
  await run.round('chmod +x notes; echo writer >plan');
  await run.round('rm notes plan');
  const dest = temporaryFolder();
  const files = await rescueOnlyCopies(run.record.folder, dest);
  expect(files.map((file) => [file, readFileSync(join(dest, file), 'utf8')])).toEqual([
    ['notes', 'mine'],
    ['plan', 'mine too'],
  ]);
});

test('a file that was only staged is rescued, and a committed one is not', async () => {
  const top = repository({ 'a.txt': 'one', 'é b': 'two' });
  addSubmodule(top, 'lib');
  git(write(top, { staged: 'mine' }), 'add', 'staged');
  const run = await openRecord(top);
  await run.round('rm staged a.txt "é b" lib/a.txt');
  expect(await rescueOnlyCopies(run.record.folder, temporaryFolder())).toEqual(['staged']);
});
