import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { openDestination, postReview } from '@farero/github';
import { resolveHome } from '@farero/store';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../testing/listen.ts';
import { failure, REPOSITORY, TOKENS } from '../mock/mock-github.ts';
import { finding, setUpReview } from './support/reviewing.ts';

const RESET = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '4102444800' };

test('each refusal has its code and next step, and leaves the findings to be posted later', async () => {
  const { github, machine, pull, review, post } = await setUpReview();
  const run = await review([finding(5)]);
  const expectFailure = async (code: string, exitCode: number, hint: string, env = {}) => {
    const result = await post(env);
    expect(result).toMatchObject({
      exitCode,
      receipt: { error: { code, hint: expect.stringContaining(hint) } },
    });
    expect(result.receipt.error.hint).toContain(`farero runs post ${run.id} --pr 1`);
    expect(pull.reviews).toEqual([]);
    return result.receipt;
  };
  const answer = (reply, at = 'pulls/create-review') => {
    github.intercept = ({ operation }, proceed) => (operation === at ? reply : proceed());
  };

  await expectFailure('no-github-token', 4, 'GH_TOKEN', { GH_TOKEN: undefined });
  await expectFailure('github-login', 4, 'expired', { GH_TOKEN: 'ghp_expired' });
  await expectFailure('github-forbidden', 4, 'pull-requests: write', { GH_TOKEN: TOKENS.reader });
  await expectFailure('unknown-pull-request', 4, 'Check the number', { GITHUB_REPOSITORY: 'example/other' });
  answer(failure(403, 'API rate limit exceeded', RESET), 'pulls/list-files');
  expect(await expectFailure('github-rate-limit', 5, '2100-01-01 00:00 UTC')).toMatchObject({
    retryAt: '2100-01-01T00:00:00.000Z',
  });
  answer(failure(429, 'Slow down', { 'retry-after': '90' }));
  await expectFailure('github-rate-limit', 5, 'Try again after');
  answer(failure(403, 'You have exceeded a secondary rate limit.'));
  await expectFailure('github-rate-limit', 5, 'Try again after');
  answer(
    failure(422, 'Unprocessable Entity', {}, ['User can only have one pending review per pull request']),
  );
  expect((await expectFailure('github-rejected', 1, 'what GitHub says')).error.message).toContain(
    'one pending review',
  );
  answer(failure(503, 'Unavailable'), 'git/get-blob');
  await expectFailure('github-unavailable', 5, 'try again');
  answer(undefined, 'nothing');
  pull.state = 'closed';
  await expectFailure('pull-request-closed', 4, 'open pull request');

  pull.state = 'open';
  expect((await machine.ok(['runs', 'findings', run.id])).findings).toEqual(run.findings);
  expect((await post()).receipt.posted.findings.inline).toEqual(['f1']);
});

test.each([
  [
    'refuses a comment',
    'pulls/create-review',
    failure(422, 'Unprocessable Entity', {}, ['Line could not be resolved']),
  ],
  ['keeps a file from the token', 'git/get-blob', failure(403, 'Resource not accessible by integration')],
])('if GitHub %s, the findings go in the body', async (_name, at, reply) => {
  const { github, pull, review, post } = await setUpReview();
  await review([finding(5)]);
  github.intercept = ({ operation, body }, proceed) =>
    operation === at && body?.comments.length !== 0 ? reply : proceed();
  expect((await post()).receipt.posted.findings).toMatchObject({ inline: [], inBody: ['f1'] });
  expect(pull.reviews).toMatchObject([{ body: expect.stringContaining('It breaks.') }]);
});

test('a review that gets no answer is not sent again, and is uncertain if it cannot be looked for', async () => {
  const { github, machine, pull, review } = await setUpReview();
  const run = await review([finding(5)]);
  const context = {
    cwd: machine.work,
    env: machine.env,
    home: resolveHome(machine.env),
    warn: () => {},
    settleMs: 0,
  };
  const post = async () => postReview(run, await openDestination(run.plan, 1, context), context);
  const sent = () => github.calls.filter(({ operation }) => operation === 'pulls/create-review').length;

  github.intercept = ({ operation }, proceed) =>
    operation === 'pulls/create-review' ? failure(500, 'Oops') : proceed();
  await expect(post()).rejects.toMatchObject({ code: 'github-unavailable' });
  expect(sent()).toBe(1);

  github.intercept = (_call, proceed) => {
    const reply = proceed();
    return sent() === 2 ? 'drop' : reply;
  };
  await expect(post()).rejects.toMatchObject({ status: 'uncertain', code: 'post-uncertain' });
  github.intercept = (_call, proceed) => proceed();
  await post();
  expect(pull.reviews).toHaveLength(1);
});

test('a link to a next page on another host is not followed', async () => {
  const { github, review, post } = await setUpReview();
  const other = await listen((_request, response) => response.end('[]'));
  await review([]);
  github.intercept = (_call, proceed) => ({
    ...proceed(),
    headers: { link: `<${other.url}/page>; rel="next"` },
  });
  expect((await post()).receipt.error.code).toBe('github-unavailable');
  expect(other.requests).toEqual([]);
});

test("requests go through the person's proxy", async () => {
  const { machine, review } = await setUpReview();
  await review([]);
  const proxy = await listenForTunnels();
  const env = {
    GITHUB_API_URL: 'https://github.invalid/api/v3',
    GITHUB_REPOSITORY: REPOSITORY,
    HTTPS_PROXY: proxy.url,
  };
  const { receipt } = await machine.json(['runs', 'post', 'last', '--pr', '1'], { env });
  expect(receipt.error.code).toBe('github-unavailable');
  expect(proxy.asked).toEqual([{ url: 'github.invalid:443', authorization: undefined }]);
});

/** A proxy that refuses every tunnel. */
async function listenForTunnels() {
  const asked = [];
  const server = createServer().on('connect', ({ url, headers }, socket) => {
    asked.push({ url, authorization: headers.authorization });
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, asked };
}

test('a review says what would make it look cleaner than the pull request is', async () => {
  const { machine, pull, review, post } = await setUpReview();
  const posted = async () => (await post(), pull.reviews.at(-1).body);
  await review([finding(5), { call: 'settle_finding', arguments: { finding: 'f1', verdict: 'dismissed' } }]);
  expect(await posted()).toMatch(/^(?!.*uncommitted).*were simulated.*No finding stands; 1 dismissed/s);
  machine.write('a.txt', 'Fixed, and not committed.');
  await review([]);
  expect(await posted()).toContain('had uncommitted changes');
});

test('a diff that is too large for GitHub to list puts the findings in the body', async () => {
  const { github, review, post } = await setUpReview();
  await review([finding(5)]);
  github.intercept = ({ operation }, proceed) =>
    operation === 'pulls/list-files' ? failure(422, 'The diff is taking too long to generate.') : proceed();
  expect((await post()).receipt.posted.findings).toMatchObject({ inline: [], inBody: ['f1'] });
});

test('only a run that got to its end is posted as a finished review', async () => {
  const { machine, pull, start, review, post } = await setUpReview();
  const posted = async () => (await post(), pull.reviews.at(-1).body);

  await review([]);
  expect(await posted()).toContain('No findings.');
  expect((await review([finding(5)], '--fail-on', 'low')).reason.code).toBe('findings');
  expect(await posted()).not.toContain('incomplete');
  expect((await review([], '--check', 'false')).status).toBe('failed');
  expect(await posted()).toMatch(/^(?!.*No findings).*review is incomplete/s);

  await review([{ call: 'ask_user', arguments: { question: 'Go on?' } }, { wait: 'prompt' }]);
  expect((await post()).receipt.error.code).toBe('run-not-ended');
  await machine.ok(['runs', 'cancel', 'last']);
  expect(await posted()).toMatch(/^(?!.*No findings).*incomplete:\*\* its run was cancelled/s);

  await machine.ok(start([]));
  expect((await post()).receipt.error.code).toBe('findings-off');
  expect(pull.reviews).toHaveLength(4);
});
