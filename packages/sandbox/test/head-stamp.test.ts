import { expect, test } from 'vitest';
import { headStampOf } from '../src/index.ts';
import { git, repository, temporaryFolder, write } from './support/files.ts';

test("HEAD's stamp is its branch, or its commit if it is detached", () => {
  const root = repository();
  git(root, 'switch', '-c', 'other');
  expect(headStampOf(root)).toBe('other');
  git(root, 'switch', '--detach');
  expect(headStampOf(root)).toBe(git(root, 'rev-parse', 'HEAD'));
});

// Written by hand, since git before 2.45 has no reftable. There, HEAD's file never changes.
test('the stamp changes with each table that a reftable gains', () => {
  const root = temporaryFolder({
    '.git/HEAD': 'ref: refs/heads/.invalid\n',
    '.git/reftable/tables.list': '0x01-0x01-aa.ref\n',
  });
  const before = headStampOf(root);
  write(root, { '.git/reftable/tables.list': '0x01-0x01-aa.ref\n0x02-0x02-bb.ref\n' });
  expect(headStampOf(root)).not.toBe(before);
});
