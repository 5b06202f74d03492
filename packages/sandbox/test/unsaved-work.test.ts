import { existsSync, rmSync, statSync, chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasSandbox } from '../../../tools/testing/sandbox.ts';
import { findUnsaved, findWrittenSince, parkClone, unparkClone } from '../src/index.ts';
import { commit, git, repository, temporaryFolder, write } from './support/files.ts';
import { begin, filesOf, filteredRepository, objectsOf } from './support/saving.ts';

const IGNORED = { '.gitignore': 'out/\nnode_modules/\n*.log\n' };

test('ignored files are work if they were written since the start, outside folders that tools rebuild', async () => {
  const root = repository(IGNORED);
  const made = { 'out/same': 'SETUP', 'out/changed': '1', 'node_modules/a/x': 'SETUP' };
  const { work, save } = await begin(root, { sandboxed: false, setUp: (clone) => write(clone, made) });
  write(work, { 'node_modules/b/x': '1', 'out/node_modules/x': '1' });
  expect(await save()).toEqual({ unsaved: [] });
  write(work, { 'out/changed': '2', 'out/new': '1', 'a.log': '1' });
  expect((await save()).unsaved).toMatchObject([{ files: ['a.log', 'out/changed', 'out/new'] }]);
  git(work, 'add', '--force', 'out', 'a.log', 'node_modules/a');
  commit(work, {});
  expect(await save()).toMatchObject({
    saved: { files: ['a.log', 'out/changed', 'out/new', 'out/node_modules/x'] },
    unsaved: [],
  });
  expect(objectsOf(root)).not.toContain('SETUP');
});

test('finds what has been done in a clone since its last save', async () => {
  const root = write(repository(), { notes: 'mine' });
  const { clone, work, save, options } = await begin(root, { sandboxed: false });
  const unsaved = () => findUnsaved(clone, options);
  commit(work, { b: '1' });
  write(work, { c: '1' });
  await save();
  git(root, 'branch', '-D', 'farero/t1');
  expect(await unsaved()).toEqual([]);
  write(work, { c: '2', notes: 'more' });
  expect(await unsaved()).toEqual([{ reason: 'It has changes that were not saved.', files: ['c', 'notes'] }]);
  commit(work, { c: '1', notes: 'mine' });
  expect(await unsaved()).toEqual([{ reason: 'It has commits that were not saved.', files: [] }]);
  commit(work, { d: '1' });
  git(root, 'fetch', work, 'HEAD:taken');
  expect(await unsaved()).toEqual([]);
});

test('a parked clone keeps only what git cannot give back, and comes back as it was', async () => {
  const root = filteredRepository({
    ...IGNORED,
    'dir/a': '1',
    gone: '1',
    'a.bin': 'large',
    'a.key': 'secret',
  });
  write(root, { notes: 'mine', 'own.bin': 'mine', '.git/info/attributes': 'crlf text\n' });
  const setUp = (clone) => write(clone, { 'node_modules/x': '1', 'setup.log': '1' });
  const { clone, work, save, options } = await begin(root, { sandboxed: hasSandbox, setUp });
  commit(work, { 'dir/a': '2', tool: '#!/bin/sh\n', 'new.bin': 'new' });
  write(work, { 'dir/b': '1', crlf: '1\r\n', private: '1' });
  chmodSync(work, 0o755);
  chmodSync(join(work, 'private'), 0o600);
  rmSync(join(work, 'gone'));
  const [saved, files, status] = [await save(), filesOf(work), git(work, 'status', '--short')];
  const parking = { ...options, keepIn: temporaryFolder() };

  let parked;
  await parkClone(clone, parking, async (now) => (parked = now));
  expect(Object.keys(filesOf(work)).sort()).toEqual(['a.key', 'crlf', 'own.bin', 'private', 'setup.log']);
  expect([existsSync(join(work, 'dir')), findWrittenSince(clone, parked)]).toEqual([false, []]);

  await unparkClone(clone, { ...parking, parked }, async () => {
    write(work, {
      'node_modules/x': '1',
      'dir/a': 'again',
      made: 'again',
      '.gitattributes': '',
      'a.key': 'again',
      'own.bin': 'again',
    });
  });
  expect([filesOf(work), git(work, 'status', '--short'), await save()]).toEqual([files, status, saved]);
  expect(statSync(join(work, 'tool')).mode & 0o100).toBe(0o100);
  expect(findWrittenSince(clone, parked)).toContain('dir/a');
});

async function parked(root, change) {
  const setUp = (clone) => write(clone, { 'node_modules/x': '1' });
  const { clone, work, options } = await begin(root, { sandboxed: hasSandbox, setUp });
  change(work);
  const [files, parking] = [filesOf(work), { ...options, keepIn: temporaryFolder() }];
  await parkClone(clone, parking, async (now) => (parking.parked = now));
  return { work, files, unpark: (again?) => unparkClone(clone, parking, again) };
}

test('one unparking brings back the content of filtered files', async () => {
  const root = filteredRepository({ 'a.bin': 'large', 'a.key': 'secret' });
  const { work, files, unpark } = await parked(root, (clone) => commit(clone, { 'b.key': 'new' }));
  await unpark();
  expect(filesOf(work)).toEqual(files);
});

test('unparking keeps what the person has written meanwhile, also if --setup is cut short', async () => {
  const root = repository({ ...IGNORED, edited: '1', restored: '1', 'dir/a': '1' });
  const { work, files, unpark } = await parked(root, (clone) => write(clone, { restored: 'agent' }));
  git(work, 'restore', 'restored');
  write(work, { edited: 'mine', 'dir/new': 'mine' });
  const setUp = async () => void write(work, { 'node_modules/x': '1', edited: 'setup', made: 'setup' });
  await expect(unpark(() => setUp().then(() => Promise.reject(new Error('Cut'))))).rejects.toThrow('Cut');
  write(work, { later: 'mine' });
  await unpark(setUp);
  expect(filesOf(work)).toEqual({ ...files, edited: 'mine', 'dir/new': 'mine', later: 'mine' });
});
