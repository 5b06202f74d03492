import { cpSync, readdirSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { endCutRound, endRound } from '../../src/index.ts';
import { repository, write } from '../support/files.ts';
import { openRecord } from './support.ts';

test("a round's copies go with the next owner, if its own died just after recording the round", async () => {
  const { record, begin } = await openRecord(write(repository(), { 'untracked.txt': 'mine' }));
  await begin();
  const folder = await record.keptFolder();
  const aside = `${record.folder}-aside`;
  cpSync(folder, aside, { recursive: true });
  await endRound(record);
  renameSync(aside, folder);

  await endCutRound(record);
  expect(readdirSync(record.folder).filter((name) => name.startsWith('kept-'))).toEqual([]);
});
