import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { treeState } from '../../../../tools/testing/tree-state.ts';
import { readRoundChanges } from '../../src/index.ts';
import {
  addSubmodule,
  commit,
  git,
  repository,
  shell,
  temporaryFolder,
  tripwire,
  write,
} from '../support/files.ts';
import { openRecord } from './support.ts';

const read = (top, file) => readFileSync(join(top, file), 'utf8');
const copiesOf = ({ record }) => readdirSync(join(record.folder, 'kept-0/files'));

test('only what git lacks is copied, and once the round ends only what changed stays', async () => {
  const top = repository({
    '.gitignore': '.env\nnode_modules\n',
    clean: 'clean',
    edited: '1',
    'dir/gone': 'gone',
  });
  write(top, { edited: 'mine', draft: 'draft', '.env': 'secret', 'node_modules/a/index.js': '' });
  const run = await openRecord(top);
  await run.begin();
  expect(
    copiesOf(run)
      .map((name) => read(run.record.folder, `kept-0/files/${name}`))
      .sort(),
  ).toEqual(['draft', 'mine', 'secret']);

  await run.round('rm -r dir draft');
  expect(await run.changed()).toEqual(['deleted dir/gone', 'deleted draft']);
  expect((await shell('grep -rl secret .', run.record.folder)).stdout).toBe('');
});

test.each([
  ['a filter that drops something', '*.nb filter=strip', 'code\noutput\n'],
  ['a filter that keeps the size', '*.nb filter=rot', 'code\n'],
  ['mixed line endings', '* text=auto', 'one\r\ntwo\n'],
  ['an ident', '*.nb ident', '$Id: anything $\n'],
])('a file that git calls unchanged comes back as it was, with %s', async (_, attributes, content) => {
  const top = repository({ '.gitattributes': `${attributes}\n` });
  git(top, 'config', 'filter.strip.clean', 'grep -v output');
  git(top, 'config', 'filter.rot.clean', 'tr a-z n-za-m');
  utimesSync(join(write(top, { 'a.nb': content }), 'a.nb'), 1, 1);
  commit(top, {});
  expect(git(top, 'status', '--short')).toBe('');
  const run = await openRecord(top);
  await run.round('rm a.nb');
  await run.undo();
  expect(read(top, 'a.nb')).toBe(content);
});

test('a file of Git LFS is not copied, and comes back whole', async () => {
  const top = repository({ '.gitattributes': '*.bin filter=lfs -text\n' });
  git(top, 'lfs', 'install', '--local');
  utimesSync(join(write(top, { 'a.bin': 'large'.repeat(1000) }), 'a.bin'), 1, 1);
  commit(top, {});
  const run = await openRecord(top);
  await run.begin();
  expect(copiesOf(run)).toEqual([]);
  await run.round('echo other > a.bin');
  await run.undo();
  expect(read(top, 'a.bin')).toBe('large'.repeat(1000));
});

test('submodules and nested repositories come back, and no program of theirs is run', async () => {
  const [top, { program, mark }] = [repository({ 'dir/a': '1', '.gitignore': 'inner\n' }), tripwire()];
  write(addSubmodule(top, 'sub', repository({ a: 'a', b: 'b', '.gitignore': '.env\n' })), {
    b: 'mine',
    '.env': '1',
  });
  repository({ 'package.json': '{}', 'lib/source.js': 'only here' }, join(top, 'inner'));
  git(join(top, 'dir'), 'init');
  for (const folder of [top, join(top, 'sub')]) {
    write(folder, { '.gitattributes': '* filter=x\n' });
    for (const key of ['filter.x.clean', 'core.fsmonitor']) git(folder, 'config', key, program);
  }
  const run = await openRecord(top);
  rmSync(mark, { force: true });
  const first = treeState(top);
  await run.round('rm -rf inner dir sub/a sub/b sub/.env');
  expect(await run.changed()).toEqual(
    expect.arrayContaining(['deleted sub/.env (ignored)', 'deleted sub/a']),
  );
  await run.undo();
  expect(treeState(top)).toEqual(first);
  expect(existsSync(mark)).toBe(false);
});

test('folders that tools rebuild are only named, and those that merely have such a name are kept', async () => {
  const top = repository({
    '.gitignore': 'dist\nout\nnode_modules\n',
    'web/package.json': '{}',
    'data/a': '',
  });
  write(top, {
    'web/dist/a.js': '1',
    'node_modules/a/a.js': '1',
    'web/lib/new.js': '1',
    'data/out/results': '1',
  });
  const run = await openRecord(top);
  await run.round('rm -r web/dist web/lib data/out; echo 2 > node_modules/a/a.js; mkdir __pycache__');
  expect(await run.undo()).toMatchObject({
    files: [{ path: 'data/out/results' }, { path: 'web/lib/new.js' }],
    unkept: ['__pycache__/', 'node_modules/', 'web/dist/'],
  });
});

test('what is too large is named, and the rest of its folder is kept', async () => {
  const top = write(repository(), { 'data/huge': '', 'data/small': '1' });
  truncateSync(join(top, 'data/huge'), 300 * 1024 * 1024);
  for (let part = 0; part < 5; part++)
    truncateSync(join(write(top, { [`set/${part}`]: '' }), `set/${part}`), 250 * 1024 * 1024);
  const run = await openRecord(top);
  expect(await run.begin()).toEqual(['data/huge', 'set']);
  expect(copiesOf(run)).toHaveLength(1);
});

test("in a sandbox, only the working folder and none of git's state is the run's", async () => {
  const top = repository({ 'here/a': '1', 'there/a': '1' });
  mkdirSync(join(top, 'here/home'));
  const run = await openRecord(join(top, 'here'), { sandboxed: true, hidden: [join(top, 'here/home')] });
  await run.round('echo 2 > a; echo 2 > ../there/a; touch home/db; git add ../there');
  await run.undo();
  expect([read(top, 'here/a'), git(top, 'status', '--short')]).toEqual(['1', 'M  there/a\n?? here/home/']);
});

test("what the person does between two rounds is not the run's, and is kept too", async () => {
  const top = repository({ a: '1\n2\n3\n4\n5\n6\n7\n' });
  const run = await openRecord(top);
  await run.round(() => write(top, { a: 'first\n2\n3\n4\n5\n6\n7\n' }));
  write(top, { a: 'first\n2\n3\nmine\n5\n6\n7\n', notes: 'mine' });
  await run.round(() => rmSync(join(write(top, { a: 'first\n2\n3\nmine\n5\n6\nsecond\n' }), 'notes')));
  expect((await run.patch()).patch).not.toContain('+mine');
  await run.undo();
  expect([read(top, 'a'), read(top, 'notes')]).toEqual(['1\n2\n3\nmine\n5\n6\n7\n', 'mine']);
});

test('uncommitted work comes back even if the writer removed the repository', async () => {
  const top = write(repository(), { draft: 'draft' });
  const run = await openRecord(top);
  await run.round('rm -rf .git a.txt draft');
  expect(await run.undo()).toMatchObject({ files: [{ path: 'draft' }], unkept: ['a.txt'] });
});

test('a patch applies whatever the encodings, and only names ignored files', async () => {
  const script = String.raw`printf 'caf\351\n' >> latin; printf 'two\r\n' >> crlf; printf '\0\1' > bin; ln -s a 'né w'
    chmod +x crlf; rm gone; mkdir gone; echo 1 > gone/a; echo SECRET > .env`;
  const files = { '.gitignore': '.env\n', latin: 'one\n', crlf: 'one\r\n', gone: '1' };
  const [top, other] = [repository(files), temporaryFolder(files)];
  const run = await openRecord(top);
  await run.round(script);
  const { patch, files: listed } = await run.patch();
  expect(listed.slice(0, 3)).toEqual([
    { path: '.env', change: 'added', ignored: true, inPatch: false },
    { path: 'bin', change: 'added', inPatch: true },
    { path: 'crlf', change: 'modified', inPatch: true, lines: { added: 1, removed: 0 } },
  ]);
  git(other, 'apply', join(temporaryFolder({ patch }), 'patch'));
  for (const name of ['.git', '.env']) rmSync(join(top, name), { recursive: true });
  expect(treeState(other)).toEqual(treeState(top));
  expect((await readRoundChanges(run.record)).unkept).toEqual([]);
});

test('a line ending that an old setting dropped comes back', async () => {
  const top = repository();
  utimesSync(join(write(top, { crlf: 'a\r\n' }), 'crlf'), 1, 1);
  git(top, '-c', 'core.autocrlf=input', 'add', 'crlf');
  const run = await openRecord(top);
  await run.round('rm crlf');
  await run.undo();
  expect(read(top, 'crlf')).toBe('a\r\n');
});

test('an ignored file stays out of the patch when the writer removes the rules too', async () => {
  const top = write(repository({ '.gitignore': '.env\n' }), {
    '.env': 'SECRET',
    'new/.gitignore': 'key',
    'new/key': 'SECRET',
  });
  const run = await openRecord(top);
  await run.round('rm -r .gitignore .env new');
  expect((await run.patch()).patch).toMatch(/^(?![^]*SECRET)[^]*-\.env/);
});

test('a sparse, partial clone is kept without fetching', async () => {
  const [source, parent] = [
    repository({ '.gitattributes': '* text=auto\n', 'far/a': 'far', near: '1' }),
    temporaryFolder(),
  ];
  git(source, 'config', 'uploadpack.allowFilter', 'true');
  git(parent, 'clone', '--filter=blob:none', '--sparse', `file://${source}`, 'top');
  const run = await openRecord(join(parent, 'top'));
  await run.round('rm near');
  expect((await run.undo()).files).toEqual([{ path: 'near', change: 'added' }]);
});

test('a store of data beside a tracked file is made read-only as one folder', async () => {
  const top = write(repository({ 'data/.gitkeep': '' }), { draft: '1' });
  for (let file = 0; file < 600; file++)
    truncateSync(join(write(top, { [`data/${file}`]: '' }), `data/${file}`), 20_000_000);
  const run = await openRecord(top, { sandboxed: true });
  expect(await run.begin()).toEqual(['data']);
  await run.round('rm draft');
  expect(await run.changed()).toEqual(['deleted draft']);
});

test('among very many files too, permissions and line endings come back, and a chmod is seen', async () => {
  const top = repository({ script: '#!one', opened: '1', same: '1', '-é/private': '1' });
  const make = String.raw`mkdir many; (cd many; seq 10000 | xargs touch); printf 'a\r\n' >crlf; chmod 600 ./-é/private opened
    find . -type f -exec touch -t 200001010000 {} +; git -c core.autocrlf=input add --all`;
  await shell(make, top);
  const run = await openRecord(top);
  await run.round('rm script ./-é/private crlf; chmod 644 opened; touch same');
  expect(await run.changed()).toEqual([
    'deleted -é/private',
    'deleted crlf',
    'modified opened',
    'deleted script',
  ]);
  await run.undo();
  const modes = ['-é/private', 'opened', 'script'].map((name) => statSync(join(top, name)).mode & 0o777);
  expect([modes, read(top, 'crlf')]).toEqual([[0o600, 0o600, 0o755], 'a\r\n']);
});

test('where git cannot say what is ignored, a new file is not shown', async () => {
  const top = repository({ a: '' });
  addSubmodule(top, 'inner', repository({ '.gitignore': '.env\n' }));
  const run = await openRecord(top);
  await run.round('echo secret > inner/.env; echo "[broken" >> .git/modules/inner/config');
  expect(await run.changed()).toContain('added inner/.env (ignored)');
});
