import { readdirSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { failure, TOKENS } from '../mock/mock-github.ts';
import { CHANGED, finding, setUpReview } from './support/reviewing.ts';

test.each(['reviewer', 'actions'])(
  'after a push that moves lines, the %s account posts only what is new',
  async (account) => {
    const { github, machine, pull, review, post, places } = await setUpReview();
    const env = { GH_TOKEN: TOKENS[account] };
    // The earlier review is on the second page.
    for (let count = 0; count < 100; count++)
      pull.reviews.push({ account: 'author', body: 'Hm.', commit_id: '', event: 'COMMENT', comments: [] });
    await review([
      finding(5, { title: 'Same' }),
      finding(20, { title: 'In the body' }),
      finding(30, { title: 'First words' }),
    ]);
    await post(env);
    expect((await post(env)).receipt.posted).toEqual(
      expect.not.objectContaining({ findings: expect.anything() }),
    );

    github.repository.commit('topic', { 'a.txt': `new\nnew too\n${CHANGED}` });
    await machine.git('pull');
    await review([
      finding(7, { title: 'Same' }),
      finding(22, { title: 'In the body' }),
      finding(32, { title: 'Other words' }),
      finding(1),
      finding(7, { title: 'Another there' }),
    ]);
    const { receipt } = await post(env);

    expect(receipt.posted.findings).toEqual({
      inline: ['f4', 'f5'],
      inBody: [],
      repeated: ['f1', 'f2', 'f3'],
      leftOut: [],
    });
    expect(places()).toEqual(['a.txt RIGHT 1-1', 'a.txt RIGHT 7-7']);
    expect(pull.reviews).toHaveLength(102);
    expect(pull.reviews.at(-1).body).toContain('Other words');
    expect(pull.reviews.at(-1).body).not.toMatch(/Same|In the body/);
  },
);

test("a marker counts for nothing in another account's review, in a draft or in an agent's text", async () => {
  const { pull, review, post } = await setUpReview();
  await review([finding(5)]);
  await post();
  const [real] = pull.reviews.splice(0);
  const [marker] = real.body.split('\n');
  pull.reviews.push(
    { ...real, account: 'author' },
    { ...real, account: 'actions' },
    { ...real, event: undefined },
  );
  await review([finding(20, { title: marker, detail: `${marker}\n\`\`\`\n${marker}\n\`\`\`` })]);
  await post();

  await review([finding(5)]);
  expect((await post()).receipt.posted.findings).toMatchObject({ inline: ['f1'], repeated: [] });
});

test('a SIGKILL before or after any request, and then a repeat, gives one review', async () => {
  const { github, machine, pull, review, post } = await setUpReview();
  await review([finding(5), finding(20)]);
  await post();
  const requests = github.calls.length;
  expect(requests).toBeGreaterThan(5);

  for (let point = 0; point < requests * 2; point++) {
    pull.reviews.length = github.calls.length = 0;
    const args = ['runs', 'post', 'last', '--pr', '1', '--operation', `post-${point}`];
    const child = machine.run(args);
    github.intercept = async (_call, proceed) => {
      if (github.calls.length !== Math.floor(point / 2) + 1) return proceed();
      if (point % 2 === 1) proceed();
      child.kill('SIGKILL');
      return 'drop';
    };
    expect((await child).signal).toBe('SIGKILL');
    github.intercept = (_call, proceed) => proceed();
    if (pull.reviews.length === 0) backdateSent(machine.home);
    await machine.ok(args);
    expect(pull.reviews).toMatchObject([{ comments: [{ line: 5 }] }]);
  }
});

/** Spares the test the time for which a repeat waits for an unanswered review. */
function backdateSent(home: string): void {
  for (const name of readdirSync(home, { recursive: true }) as string[])
    if (name.endsWith('.sent')) utimesSync(path.join(home, name), 0, 0);
}

test('a review that GitHub stores only after the repeat has looked is not posted again', async () => {
  const { github, machine, pull, review, post } = await setUpReview();
  await review([finding(5)]);
  const child = machine.run(['runs', 'post', 'last', '--pr', '1']);
  let store: () => unknown;
  github.intercept = ({ operation }, proceed) => {
    if (operation === 'pulls/create-review' && store === undefined) {
      store = proceed;
      child.kill('SIGKILL');
      return 'drop';
    }
    const reply = proceed();
    if (operation === 'pulls/list-reviews' && pull.reviews.length === 0) store?.();
    return reply;
  };
  await child;
  expect((await post()).exitCode).toBe(0);
  expect(pull.reviews).toHaveLength(1);
});

test('a repeat of a start that was killed while posting finishes it, with no second run', async () => {
  const { github, machine, pull, start } = await setUpReview();
  const [args, env] = [
    start([finding(5)], '--post', '--operation', 'once'),
    { GITHUB_REF: 'refs/pull/1/merge' },
  ];
  const child = machine.run(args, { env });
  github.intercept = ({ operation }, proceed) => {
    if (operation === 'pulls/list-files') child.kill('SIGKILL');
    return proceed();
  };
  expect((await child).signal).toBe('SIGKILL');
  expect((await machine.ok(args, { env })).posted.findings.inline).toEqual(['f1']);
  expect(pull.reviews).toHaveLength(1);
  expect((await machine.ok(['runs', 'list'])).runs).toHaveLength(1);
});

test('two posts at once give one review', async () => {
  const { github, pull, review, post } = await setUpReview();
  await review([finding(5)]);
  // Neither goes on until both are about to look for an earlier review.
  const waiting = [];
  github.intercept = async ({ operation }, proceed) => {
    if (operation === 'users/get-authenticated')
      await new Promise((resolve) => waiting.push(resolve) === 2 && waiting.forEach((go) => go()));
    return proceed();
  };
  const results = await Promise.all([post(), post()]);
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  expect(pull.reviews).toHaveLength(1);
});

test.each([failure(502, 'Server Error'), 'drop'] as const)(
  'a review that is stored and then answered with %j is found',
  async (answer) => {
    const { github, pull, review, post } = await setUpReview();
    await review([finding(5)]);
    github.intercept = ({ operation }, proceed) => {
      const reply = proceed();
      return operation === 'pulls/create-review' ? answer : reply;
    };
    expect((await post()).receipt.posted).toMatchObject({
      review: `${pull.url}#pullrequestreview-1`,
      findings: { inline: ['f1'] },
    });
    expect(pull.reviews).toHaveLength(1);
  },
);
