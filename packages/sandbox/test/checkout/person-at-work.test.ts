import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, git, repository, shell, write } from '../support/files.ts';
import { openRecord } from './support.ts';

const read = (top, file) => readFileSync(join(top, file), 'utf8');
const lines = (first, last) => `${first}\n2\n3\n4\n5\n6\n${last}\n`;

/** On `main`, with a branch `other` that is one commit ahead. */
function withOtherBranch() {
  const top = repository({ both: lines(1, 7), moved: 'main', 'old/file': '1', own: '1' });
  git(top, 'switch', '-c', 'other');
  git(top, 'rm', '-r', 'old');
  commit(top, { both: lines('other', 7), moved: 'other', 'new/file': '1' });
  git(top, 'switch', 'main');
  return top;
}

test.each([
  ['switch', 'other'],
  ['merge', 'other'],
  ['rebase', '--autostash', 'other'],
])("what git %s does to the files during a round is not the run's", async (...command) => {
  const top = withOtherBranch();
  const run = await openRecord(top, { sandboxed: true });
  await run.round(() => {
    git(write(top, { own: 'writer' }), ...command);
    write(top, { both: lines('other', 'writer') });
  });
  expect(await run.changed()).toEqual(['modified both', 'modified own']);
  await run.undo();
  expect(git(top, 'status', '--short')).toBe('');
});

test("work that the person commits during a round is still the run's, and a soft reset moves no file", async () => {
  const top = withOtherBranch();
  git(top, 'switch', 'other');
  const run = await openRecord(top, { sandboxed: true });
  await run.round(() => {
    git(top, 'reset', '--soft', 'main');
    commit(top, { moved: 'writer' });
  });
  expect(await run.changed()).toEqual(['modified moved']);
  await run.undo();
  expect(read(top, 'moved')).toBe('other');
});

test("the person's edit that a writer overwrote comes back, though they commit and rebase meanwhile", async () => {
  const top = write(withOtherBranch(), { both: lines(1, 'mine') });
  const run = await openRecord(top, { sandboxed: true });
  await run.round(() => {
    commit(top, { both: lines(1, 'writer') });
    git(top, 'rebase', 'other');
  });
  await run.undo();
  expect(read(top, 'both')).toBe(lines('other', 'mine'));
});

test("after a power cut, what may have been changed or deleted since the owner's last heartbeat stays", async () => {
  const top = repository({ edited: '1', deleted: '2' });
  const run = await openRecord(top);
  await run.begin();
  await shell('echo later | tee edited new; rm deleted', top);
  const longAgo = Date.now() / 1000 - 60;
  utimesSync(join(run.record.folder, 'kept-0/state.json'), longAgo, longAgo);

  const { files, later } = await run.undo();
  expect(files).toEqual([]);
  expect(later.map(({ path, earlier }) => [path, earlier && readFileSync(earlier, 'utf8')]).sort()).toEqual([
    ['deleted', '2'],
    ['edited', '1'],
    ['new', undefined],
  ]);
  expect(read(top, 'edited')).toBe('later\n');
});
