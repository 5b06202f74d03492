import { execFileSync } from 'node:child_process';
import { readPullRequest } from '@farero/github';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../testing/empty-folder.ts';
import { listen } from '../../testing/listen.ts';
import { REPOSITORY, TOKENS } from '../mock/mock-github.ts';
import { startGitHub } from './support/start-github.ts';

async function setUp(options = {}) {
  const github = await startGitHub(options);
  const base = github.repository.commit('main', { 'a.txt': 'a\n' });
  const head = github.repository.commit('topic', { 'a.txt': 'b\n' });
  const pull = github.openPullRequest({ head: 'topic', number: 7, title: 'Use b' });
  const cwd = emptyFolder();
  // With an empty HOME, a real gh has no login to give.
  const env = { PATH: '/usr/bin:/bin', HOME: cwd, ...github.env };
  for (const args of [
    ['init'],
    ['remote', 'add', 'origin', `${github.url}/someone/shop.git`],
    ['remote', 'add', 'upstream', github.cloneUrl],
  ])
    execFileSync('git', args, { cwd, env, stdio: 'pipe' });
  const read = (reference: string | number, more = {}) =>
    readPullRequest(reference, { cwd, env: { ...env, ...more } });
  return { github, base, head, pull, read };
}

test('a public pull request is read by its number or address, with no token', async () => {
  const { github, base, head, pull, read } = await setUp();
  const expected = {
    pullRequest: { url: pull.url, repository: REPOSITORY, number: 7, title: 'Use b', body: '' },
    state: 'open',
    head: { sha: head, ref: 'topic' },
    base: { sha: base, ref: 'main' },
    cloneUrl: github.cloneUrl,
    remote: 'upstream',
  };
  expect(await read(7)).toEqual(expected);
  pull.state = 'merged';
  expect(await read(`${pull.url}/files#diff`)).toEqual({ ...expected, state: 'merged' });
  expect(github.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test('a private one needs a good token', async () => {
  const { read } = await setUp({ isPrivate: true });
  await expect(read(7)).rejects.toMatchObject({
    code: 'unknown-pull-request',
    hint: expect.stringContaining('GH_TOKEN'),
  });
  await expect(read(7, { GH_TOKEN: 'expired' })).rejects.toMatchObject({ code: 'github-login' });
  expect(await read(7, { GITHUB_TOKEN: TOKENS.actions })).toMatchObject({ state: 'open' });
});

test('an address on another host is not contacted', async () => {
  const { read } = await setUp();
  const other = await listen((_request, response) => response.end());
  await expect(
    read(`${other.url}/${REPOSITORY}/pull/7`, { GH_TOKEN: TOKENS.reviewer }),
  ).rejects.toMatchObject({ code: 'not-github' });
  expect(other.requests).toEqual([]);
});

test("a redirect is followed on the API's own host only", async () => {
  const { github, read } = await setUp();
  const other = await listen((_request, response) => response.end());
  const moved = await listen((request, response) => {
    if (request.url.endsWith('/7')) response.writeHead(301, { location: '/repositories/1' }).end();
    else response.writeHead(301, { location: other.url }).end();
  });
  const env = { GITHUB_API_URL: moved.url, GITHUB_REPOSITORY: REPOSITORY, GH_TOKEN: TOKENS.reviewer };
  await expect(read(7, env)).rejects.toMatchObject({
    code: 'github-unavailable',
    message: expect.stringContaining('another host'),
  });
  expect(moved.requests.map(({ url }) => url)).toEqual([`/repos/${REPOSITORY}/pulls/7`, '/repositories/1']);
  expect([...other.requests, ...github.requests]).toEqual([]);
});

test("a page that is not GitHub's reply is named as such", async () => {
  const { read } = await setUp();
  const portal = await listen((_request, response) => response.end('<h1>Log in</h1>'));
  await expect(read(7, { GITHUB_API_URL: portal.url, GITHUB_REPOSITORY: REPOSITORY })).rejects.toMatchObject({
    code: 'github-unavailable',
  });
});
