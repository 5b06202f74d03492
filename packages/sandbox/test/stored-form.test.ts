import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasSandbox } from '../../../tools/testing/sandbox.ts';
import { commit, env, git, repository, temporaryFolder, tripwire, write } from './support/files.ts';
import { apply, begin, filesOf, filteredRepository, objectsOf } from './support/saving.ts';

const lines = (first, last) => `PLAIN ${first}\n2\n3\n4\n5\n6\n${last}\n`;
const smudged = (root, name) => git(root, 'cat-file', '--filters', name);
const FILTERS_OFF = ['git-crypt', 'lfs'].flatMap((name) =>
  ['clean=', 'process=', 'required=false'].flatMap((setting) => ['-c', `filter.${name}.${setting}`]),
);

function lfsObject(root, content) {
  const oid = createHash('sha256').update(content).digest('hex');
  return join(root, '.git/lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid);
}

describe.each(hasSandbox ? [false, true] : [false])('sandboxed: %s', (sandboxed) => {
  test('stores pointers and cipher text, also for commits made with filters off', async () => {
    const root = filteredRepository({
      'a.key': lines(1, 7),
      'b.key': 'PLAIN',
      'a.bin': 'PLAIN',
      'b.bin': 'PLAIN b',
    });
    write(root, {
      'a.key': lines('mine', 7),
      'b.key': 'PLAIN mine',
      'a.bin': 'PLAIN mine',
      'own.bin': 'PLAIN own',
    });
    const { work, save } = await begin(root, { sandboxed });
    expect(git(work, 'status', '--short')).toBe(git(root, 'status', '--short'));
    expect(await save()).toEqual({ unsaved: [] });
    rmSync(lfsObject(root, 'PLAIN mine'), { force: true });
    write(work, { 'new.key': 'PLAIN bypassed', 'new.bin': 'PLAIN bypassed' });
    git(work, ...FILTERS_OFF, 'add', 'new.key', 'new.bin');
    git(work, ...FILTERS_OFF, 'commit', '--message=Bypassed');
    commit(work, { 'new.key': 'PLAIN committed', 'new.bin': 'PLAIN committed' });
    write(work, {
      'a.key': lines('mine', 'agent'),
      'a.bin': 'PLAIN agent',
      'new.key': 'PLAIN',
      'new.bin': 'PLAIN last',
    });

    const { saved, unsaved } = await save();

    expect([saved.files, saved.uncarried, unsaved]).toEqual([
      ['a.bin', 'a.key', 'new.bin', 'new.key'],
      ['a.bin'],
      [],
    ]);
    rmSync(join(work, '.git'), { recursive: true });
    expect(objectsOf(root)).not.toContain('PLAIN');
    for (const file of ['new.key', 'new.bin']) {
      const versions = ['~2', '~1'].map((back) => smudged(root, `farero/t1${back}:${file}`));
      expect(versions).toEqual(['PLAIN bypassed', 'PLAIN committed']);
    }
    expect(`${smudged(root, 'farero/t1:a.key')}\n`).toBe(lines(1, 'agent'));
    expect(smudged(root, `${saved.from}:a.bin`)).toBe('PLAIN mine');
    expect(existsSync(lfsObject(root, 'PLAIN own'))).toBe(false);
    apply(root, saved);
    expect(filesOf(root)).toEqual(filesOf(work));
  });

  test("runs the person's filters with their key, whatever the agent does to the clone's", async () => {
    const [root, { program, mark }] = [
      filteredRepository({ 'a.key': 'PLAIN', 'a.bin': 'PLAIN' }),
      tripwire(),
    ];
    const { work, save } = await begin(root, { sandboxed });
    rmSync(join(work, '.git/git-crypt'), { recursive: true });
    execFileSync('git-crypt', ['init'], { cwd: work, env, stdio: 'pipe' });
    for (const key of ['filter.git-crypt.clean', 'filter.lfs.process', 'lfs.extension.x.clean'])
      git(work, 'config', key, program);
    write(work, { '.gitattributes': '*.bin filter=lfs\n', '.git/info/attributes': '* -filter\n' });
    write(work, { 'a.key': 'PLAIN new', 'a.bin': 'PLAIN new' });
    expect((await save()).unsaved).toEqual([]);
    expect(objectsOf(root)).not.toContain('PLAIN');
    expect(['a.key', 'a.bin'].map((file) => smudged(root, `farero/t1:${file}`))).toEqual([
      'PLAIN new',
      'PLAIN new',
    ]);
    expect(existsSync(mark)).toBe(false);
  });
});

test('with a clean start, commits that the filters have seen keep their ids', async () => {
  const root = filteredRepository({ 'a.key': 'PLAIN', 'a.bin': 'PLAIN' });
  const { work, save } = await begin(root, { sandboxed: false });
  commit(work, { 'a.key': 'PLAIN 1', 'a.bin': 'PLAIN 1' });
  const last = commit(work, { 'a.key': 'PLAIN 2', 'a.bin': 'PLAIN 2' });
  expect(await save()).toMatchObject({ saved: { to: last }, unsaved: [] });
});

test('content of Git LFS that does not match its pointer is not taken, and is named', async () => {
  const root = filteredRepository({ 'a.bin': 'PLAIN' });
  const { work, save } = await begin(root, { sandboxed: false });
  commit(work, { 'a.bin': 'first' });
  commit(work, { 'a.bin': 'second' });
  for (const content of ['first', 'second'])
    write('/', { [lfsObject(work, content)]: content.toUpperCase() });
  expect((await save()).unsaved).toEqual([{ reason: expect.stringContaining('damaged'), files: ['a.bin'] }]);
  expect(existsSync(lfsObject(root, 'first'))).toBe(false);
  expect(smudged(root, 'farero/t1:a.bin')).toBe('second');
});

test('a file whose filter fails stays in the clone, and the rest is saved', async () => {
  const root = filteredRepository({ 'a.key': 'PLAIN', 'b.key': 'PLAIN b' });
  rmSync(join(root, '.git/git-crypt'), { recursive: true });
  const { work, save } = await begin(root, { sandboxed: hasSandbox });
  expect(await save()).toEqual({ unsaved: [] });
  write(work, { 'a.key': 'PLAIN new', other: '1' });
  expect(await save()).toMatchObject({
    saved: { files: ['other'] },
    unsaved: [{ reason: expect.stringMatching(/filter git-crypt failed: .*key/), files: ['a.key'] }],
  });
  expect(objectsOf(root)).not.toContain('PLAIN');
});

test('a plain copy of an encrypted file stays in the clone', async () => {
  const root = filteredRepository({ 'a.key': 'PLAIN', 'empty.key': '' });
  const { work, save } = await begin(root, { sandboxed: false });
  commit(work, { 'a.key.bak': 'PLAIN', empty: '' });
  write(work, { 'a.key': 'PLAIN new', copy: 'PLAIN new' });
  const { saved, unsaved } = await save();
  expect([saved.files, saved.uncarried]).toEqual([['a.key', 'empty'], undefined]);
  expect(unsaved).toMatchObject([{ files: ['a.key.bak', 'copy'] }]);
  expect(objectsOf(root)).not.toContain('PLAIN');
});

test('a copy of an untracked file stays off the branch at a path with another filter', async () => {
  const root = filteredRepository({});
  git(root, 'config', 'filter.lower.clean', 'tr A-Z a-z');
  write(root, { '.git/info/attributes': '*.low filter=lower\n', notes: 'NOTES', 'mine.bin': 'LARGE' });
  const { work, save } = await begin(root, { sandboxed: hasSandbox });
  commit(work, { 'gone.bin': 'NOTES', 'gone.key': 'NOTES', 'own.bin': 'own', 'own.key': 'own' });
  git(work, 'rm', 'gone.bin', 'gone.key');
  write(work, { 'copy.low': 'NOTES', 'copy.txt': 'LARGE', 'copy.key': 'NOTES' });
  expect((await save()).saved.uncarried).toEqual(['copy.key', 'copy.low', 'copy.txt']);
  expect(git(root, 'log', '--format=', '--name-only', 'main..farero/t1')).toBe('own.bin\nown.key');
});

test("new content goes to the folder that the person's lfs.storage names", async () => {
  const [root, storage] = [filteredRepository({}), temporaryFolder()];
  git(root, 'config', 'lfs.storage', storage);
  commit(root, { 'old.bin': 'old' });
  const { work, save } = await begin(root, { sandboxed: hasSandbox });
  write(work, { 'new.bin': 'new' });
  expect(await save()).toMatchObject({ saved: { files: ['new.bin'] }, unsaved: [] });
  expect(Object.values(filesOf(join(storage, 'objects'))).sort()).toEqual(['new', 'old']);
});

test('a worker moves filtered files, and saves no new content for them', async () => {
  const root = temporaryFolder();
  git(
    root,
    ...FILTERS_OFF,
    '-c',
    'filter.lfs.smudge=',
    'clone',
    filteredRepository({ 'a.key': 'PLAIN', 'b.key': 'PLAIN b' }),
    '.',
  );
  const { work, save } = await begin(root, { sandboxed: false, onWorker: true });
  git(work, 'mv', 'b.key', 'c.key');
  commit(work, { 'a.key': 'PLAIN new', 'new.bin': 'PLAIN new', other: '1' });
  const { saved, unsaved } = await save();
  expect(saved.files).toEqual(['b.key', 'c.key', 'other']);
  expect(unsaved.flatMap(({ files }) => files).sort()).toEqual(['a.key', 'new.bin']);
  expect(objectsOf(root)).not.toContain('PLAIN');
});

test('outside the sandbox, a filter does not run a script of the clone', async () => {
  const { program, mark } = tripwire();
  const root = repository({ '.gitattributes': '*.x filter=own\n', clean: '#!/bin/sh\ncat\n' });
  git(root, 'config', 'filter.own.clean', './clean');
  const { work, save } = await begin(root, { sandboxed: false });
  write(work, { clean: `#!/bin/sh\n${program}\n`, 'a.x': '1' });
  expect((await save()).unsaved).toMatchObject([{ files: ['a.x'] }]);
  expect(existsSync(mark)).toBe(false);
});

test.each(['moved', 'committed'])('a file is not deleted if its new path is refused: %s', async (how) => {
  const root = filteredRepository({ 'a.key': 'PLAIN', 'gone.key': 'PLAIN other' });
  const { work, save } = await begin(root, { sandboxed: false });
  git(work, 'mv', 'a.key', 'b.txt');
  git(work, 'rm', '--force', 'gone.key');
  if (how === 'committed') git(work, 'commit', '--message=Move');
  const { saved, unsaved } = await save();
  expect(saved.files).toEqual(['gone.key']);
  expect(git(root, 'diff', '--name-only', 'main', 'farero/t1')).toBe('gone.key');
  expect(unsaved.flatMap(({ files }) => files)).toEqual(['b.txt', 'a.key']);
  expect(objectsOf(root)).not.toContain('PLAIN');
});

test('a file is not deleted if the filter of its new path cannot run', async () => {
  const root = repository({ '.gitattributes': '*.bin filter=lfs\n', a: lines(1, 7) });
  const { work, save } = await begin(root, { sandboxed: false, onWorker: true });
  renameSync(join(work, 'a'), join(work, 'a.bin'));
  write(work, { 'a.bin': lines(1, 8), other: '1' });
  expect((await save()).saved.files).toEqual(['other']);
  expect(git(root, 'diff', '--name-only', 'main', 'farero/t1')).toBe('other');
});

test('a note about a file outside the clone is not followed', async () => {
  const [root, outside] = [repository(), temporaryFolder({ x: 'outside' })];
  const { work, start, save } = await begin(root, { sandboxed: false });
  symlinkSync(outside, join(work, 'link'));
  const entry = `100644 ${git(root, 'rev-parse', 'HEAD:a.txt')}`;
  const digest = createHash('sha256').update('-outside').digest('hex');
  for (const path of ['link/x', relative(work, join(outside, 'x'))]) {
    const notes = `filtered\t${entry},,${digest}\t${path}\0untracked\t${entry}\t${path}\0`;
    appendFileSync(join(work, `.git/farero-start-${start}`), notes);
  }
  // Reading a file sets its time of access, where the file system keeps one.
  utimesSync(join(outside, 'x'), 1, 1);
  expect((await save()).saved.files).toEqual(['link']);
  expect(statSync(join(outside, 'x')).atimeMs).toBe(1000);
});
