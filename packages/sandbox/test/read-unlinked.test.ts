import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readUnlinked } from '../src/index.ts';
import { shell, temporaryFolder } from './support/files.ts';

test('a file is read up to a limit, and nothing is read through a link or from a pipe', async () => {
  const top = temporaryFolder({ 'real/file': 'content', empty: '' });
  await shell('ln -s real folder; ln -s real/file link; mkfifo pipe', top);
  const read = (name) => readUnlinked(join(top, name), 4)?.toString();
  expect(['real/file', 'empty'].map(read)).toEqual(['cont', '']);
  expect(['folder/file', 'link', 'pipe', 'missing'].filter((name) => read(name) !== undefined)).toEqual([]);
});
