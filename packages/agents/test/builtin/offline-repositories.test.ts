import { rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { hasSandbox } from '../../../../tools/testing/sandbox.ts';
import { offlineReport, offlineReports, placesIn } from './support/agent.ts';
import { CONFLICT, repository } from './support/folders.ts';

const LINES = Array.from({ length: 30 }, (_, index) => `line ${index}\n`).join('');
const READ_ONLY = ['bwrap', '--ro-bind', '/', '/', '--dev', '/dev', '--cap-drop', 'ALL'];

describe('each pass', () => {
  const reports = (repo, options?) => offlineReports(['reviewer', 'skeptic'], repo, options);
  const places = async (repo, options?) => {
    const [ofReviewer, ofSkeptic] = (await reports(repo, options)).map(placesIn);
    expect(ofSkeptic).toEqual(ofReviewer);
    return ofReviewer;
  };

  test('covers committed, staged, unstaged and untracked work, from a subfolder', async () => {
    const repo = repository({ '.gitignore': 'ignored\n', 'sub/unstaged': 'a\n', deleted: LINES + CONFLICT });
    repo.commit({ committed: CONFLICT });
    repo.write({ staged: CONFLICT });
    repo.git('add', 'staged');
    repo.write({ 'sub/unstaged': `a\n${CONFLICT}`, untracked: CONFLICT, ignored: CONFLICT });
    rmSync(path.join(repo.cwd, 'deleted'));

    const cwd = path.join(repo.cwd, 'sub');
    const uncommitted = ['staged:1', 'sub/unstaged:2', 'untracked:1'];
    expect(await places({ cwd, base: repo.base })).toEqual(['committed:1', ...uncommitted]);
    expect(await places({ cwd })).toEqual(uncommitted);
  });

  test('reads everything when there is no commit yet', async () => {
    const repo = repository();
    repo.write({ staged: CONFLICT, untracked: CONFLICT });
    repo.git('add', 'staged');
    expect(await places(repo)).toEqual(['staged:1', 'untracked:1']);
  });

  test('takes odd names, and shows them without steering the terminal', async () => {
    const names = ['-dash', ':(top)*', 'a b/café "x".txt', 'new\nline', 'red\u001b[31m`'];
    const all = (text) => Object.fromEntries(names.map((name) => [name, text]));
    const repo = repository(all('a\n'));
    repo.write(all(`a\n${CONFLICT}`));
    const shown = ['-dash', ':(top)*', 'a b/café "x".txt', 'new\\u{a}line', 'red\\u{1b}[31m\\u{60}'];
    expect(await places(repo)).toEqual(shown.map((name) => `${name}:2`));
  });

  // Other systems refuse such a name.
  test.runIf(process.platform === 'linux')('takes a name that is not UTF-8', async () => {
    const repo = repository();
    const file = Buffer.concat([Buffer.from(`${repo.cwd}/`), Buffer.from('café', 'latin1')]);
    writeFileSync(file, 'a\n');
    repo.commit({});
    writeFileSync(file, `a\n${CONFLICT}`);
    expect(await places(repo)).toEqual(['caf\uFFFD:2']);
    rmSync(file);
  });

  test('takes CRLF, a byte-order mark, Latin-1 and a missing last newline', async () => {
    const repo = repository({ crlf: 'a\r\n', last: 'a' });
    repo.write({
      crlf: `a\n${CONFLICT}`.replaceAll('\n', '\r\n'),
      bom: `\uFEFF${CONFLICT}`,
      latin: Buffer.from(`é\n${CONFLICT}`, 'latin1'),
      last: `a\n${CONFLICT.trimEnd()}`,
    });
    expect(await places(repo)).toEqual(['bom:1', 'crlf:2', 'last:2', 'latin:2']);
  });

  test('follows a rename, and blames it only for what it adds', async () => {
    const repo = repository({ 'old.js': `debugger;\n${LINES}` });
    repo.git('mv', 'old.js', 'new name.js');
    repo.commit({ 'new name.js': `debugger;\n${LINES}${CONFLICT}`, 'z.txt': CONFLICT });
    expect(await places(repo)).toEqual(['new name.js:32', 'z.txt:1']);
  });

  test('finds the conflict of a merge in progress', async () => {
    const repo = repository({ a: 'first\nbase\n' });
    repo.git('switch', '--create', 'topic');
    repo.commit({ a: 'first\ntopic\n' });
    repo.git('switch', 'main');
    repo.commit({ a: 'first\nmain\n' });
    expect(() => repo.git('-c', 'merge.conflictStyle=diff3', 'merge', 'topic')).toThrow();
    expect(await places({ cwd: repo.cwd })).toEqual(['a:2']);
  });

  test("is not thrown by the user's git config or the repository's attributes", async () => {
    const repo = repository({ '.gitattributes': '* -diff\n', 'sub/a': LINES, touched: LINES });
    repo.write({ 'sub/a': `${LINES}${CONFLICT}` });
    utimesSync(path.join(repo.cwd, 'touched'), 1, 1);
    const home = emptyFolder();
    const diff = ['noprefix', 'mnemonicPrefix', 'relative', 'suppressBlankEmpty', 'external=false'];
    const more = ['renames=copies', 'autoRefreshIndex=false', 'interHunkContext=9', 'context=9'];
    writeFileSync(
      path.join(home, '.gitconfig'),
      ['[color]', 'ui=always', '[diff]', ...diff, ...more].join('\n'),
    );
    for (const report of await reports(repo, { env: { HOME: home } })) {
      expect(placesIn(report)).toEqual(['sub/a:31']);
      expect(report).toContain('1 changed file,');
    }
  });

  test('follows no link and enters no nested repository', async () => {
    const repo = repository({});
    const nested = repository({ a: CONFLICT });
    symlinkSync(path.join(nested.cwd, 'a'), path.join(repo.cwd, 'link'));
    repo.git('clone', nested.cwd, 'nested');
    for (const report of await reports(repo)) expect(report).toContain('2 changed files skipped');
  });

  test('finds one marker in a very large change', async () => {
    const text = (word) => Array.from({ length: 200_000 }, (_, index) => `${word} ${index}\n`).join('');
    const repo = repository({ big: text('old') });
    repo.write(Object.fromEntries(Array.from({ length: 1500 }, (_, index) => [`many/${index}`, LINES])));
    repo.write({ big: `${text('new')}${CONFLICT}` });
    expect(await places(repo)).toEqual(['big:200001']);
  });

  test.runIf(hasSandbox)('works on a read-only mount', async () => {
    const repo = repository({ a: 'a\n', touched: 'b\n' });
    repo.write({ a: `a\n${CONFLICT}` });
    utimesSync(path.join(repo.cwd, 'touched'), 1, 1);
    const stateDir = emptyFolder();
    const wrapper = [...READ_ONLY, '--die-with-parent', '--bind', stateDir, stateDir];
    expect(await places(repo, { stateDir, wrapper })).toEqual(['a:2']);
  });
});

test('a file that cannot be checked makes the review incomplete, not clean', async () => {
  const repo = repository({});
  repo.write({ 'huge.log': Buffer.alloc(65 * 2 ** 20, 'a') });
  const report = await offlineReport('reviewer', repo);
  expect(report).toContain('`huge.log` was not checked: it is larger than 64 MiB.');
  expect(report).not.toContain('No findings');
});

test('a base that the repository lacks fails the task', async () => {
  const { cwd } = repository({});
  await expect(offlineReport('reviewer', { cwd, base: 'f'.repeat(40) })).rejects.toThrow(/not a commit/);
});
