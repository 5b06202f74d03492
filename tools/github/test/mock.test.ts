import { execa } from 'execa';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../testing/empty-folder.ts';
import { REPOSITORY, TOKENS } from '../mock/mock-github.ts';
import { startGitHub } from './support/start-github.ts';

const LINES = Array.from({ length: 40 }, (_, index) => `line ${index + 1}\n`).join('');

async function setUp(more = {}) {
  const github = await startGitHub();
  github.repository.commit('main', { 'a.txt': LINES });
  const changed = LINES.replace('line 5\n', 'five\n').replace('line 30\n', 'thirty\n');
  const head = github.repository.commit('topic', { 'a.txt': changed, ...more });
  const pull = github.openPullRequest({ head: 'topic' });
  const send = (path: string, body?: object) =>
    fetch(`${github.env.GITHUB_API_URL}/repos/${REPOSITORY}/${path}`, {
      headers: { authorization: `token ${TOKENS.reviewer}` },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
  return { github, head, pull, send };
}

test.each([
  ['pulls/1/nothing', undefined, 'The mock has no GET'],
  ['pulls/one', undefined, 'pull_number must be integer'],
  ['pulls/1/files?perPage=5', undefined, 'perPage'],
  ['pulls/1/reviews', { body: 'A', event: 'PRAISE' }, 'event must be equal to one of'],
  ['pulls/1/reviews', { body: 'A', comments: [{ body: 'B', line: 5 }] }, "required property 'path'"],
  ['pulls/1/reviews', { body: 'A', comments: [{ path: 'a.txt', body: 'B', startLine: 5 }] }, 'startLine'],
])('a request for %s with %j is a violation', async (path, body, violation) => {
  const { github, send } = await setUp();
  await send(path, body);
  expect(github.violations.splice(0).join('\n')).toContain(violation);
});

test('so is a reply that GitHub would not give', async () => {
  const { github, send } = await setUp();
  github.intercept = () => ({ status: 200, body: { number: 1 } });
  await send('pulls/1');
  expect(github.violations.splice(0).join('\n')).toContain("required property 'head'");
});

test.fails('a violation fails the test that caused it', async () => {
  await (await setUp()).send('pulls/1/nothing');
});

test('a list comes in pages', async () => {
  const { send } = await setUp(
    Object.fromEntries(Array.from({ length: 34 }, (_, at) => [`new/${at}`, `${at}\n`])),
  );
  const first = await send('pulls/1/files');
  expect(await first.json()).toHaveLength(30);
  const second = await fetch(/<(.*)>; rel="next"/.exec(first.headers.get('link'))[1]);
  expect(await second.json()).toHaveLength(5);
  expect(second.headers.get('link')).toBeNull();
});

test('a review is refused whole for a place outside the diff or too long a text', async () => {
  const { pull, send } = await setUp();
  const post = async (comment: object, more = {}) => {
    const comments = [{ path: 'a.txt', body: 'B', ...comment }];
    return (await send('pulls/1/reviews', { body: 'A', event: 'COMMENT', comments, ...more })).status;
  };
  expect(await post({ line: 9 })).toBe(422);
  expect(await post({ line: 5, path: 'b.txt' })).toBe(422);
  expect(await post({ start_line: 5, line: 30 })).toBe(422);
  expect(await post({ line: 5 }, { body: 'x'.repeat(65_537) })).toBe(422);
  expect(await post({ line: 5 }, { commit_id: pull.baseSha })).toBe(422);
  expect(pull.reviews).toEqual([]);
  expect(await post({ start_line: 2, line: 8 })).toBe(200);
});

test("git fetches a pull request's head and merge", async () => {
  const { github, head } = await setUp();
  const cwd = emptyFolder();
  const git = execa({ cwd, env: { PATH: process.env.PATH, HOME: cwd }, extendEnv: false });
  await git`git clone ${github.cloneUrl} .`;
  await git`git fetch origin refs/pull/1/head:head refs/pull/1/merge:merge`;
  expect((await git`git rev-parse refs/heads/head merge^2`).stdout).toBe(`${head}\n${head}`);
});
