import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CheckoutRecord, compareKept, openPresentFiles, readRoundChanges } from '../../src/index.ts';
import { env, repository, temporaryFolder } from '../support/files.ts';
import { openRecord } from './support.ts';

test('kept and present versions are read up to a limit, also where the home folder lies behind a link', async () => {
  const run = await openRecord(repository());
  await run.round('echo longer >a.txt');
  const link = join(temporaryFolder(), 'link');
  symlinkSync(run.record.folder, link);
  const record = new CheckoutRecord(link, run.record.workspace, env);
  const [{ before, after }] = compareKept(record, (await readRoundChanges(record)).changes);
  const present = await (await openPresentFiles(record.workspace, false)).find('a.txt');
  const read = await Promise.all([before.read(4), after.read(4), present.read(7), present.read(6)]);
  expect(read.map(String)).toEqual(['one\n', 'too-large', 'longer\n', 'too-large']);
});
