import { expect, test } from 'vitest';
import { CHANGED, finding, lines, setUpReview } from './support/reviewing.ts';

test('one review has comments where the diff has the line, and the rest in its body', async () => {
  const { github, pull, review, post, places } = await setUpReview({
    base: { 'old.txt': lines(20, {}, 'kept'), 'gone.txt': lines(3, {}, 'gone'), 'same.txt': 'same\n' },
    head: {
      'old.txt': null,
      'new name.txt': lines(20, { 10: 'ten' }, 'kept'),
      'gone.txt': null,
      'large.txt': lines(20_000, {}, 'large'),
    },
  });
  const run = await review([
    finding(4, { endLine: 6, suggestion: 'fixed' }),
    finding(20, { title: 'Outside the diff' }),
    finding(7, { endLine: 30, suggestion: 'spans hunks' }),
    finding(10, { file: 'new name.txt' }),
    finding(10, { file: 'old.txt' }),
    finding(2, { file: 'gone.txt', endLine: 3, suggestion: 'no side to apply it to' }),
    finding(1, { file: 'large.txt', title: 'No patch' }),
    finding(1, { file: 'same.txt', title: 'Unchanged file', severity: 'high' }),
    finding(5, { title: 'Mistaken' }),
    { call: 'settle_finding', arguments: { finding: 'f9', verdict: 'dismissed', reason: 'It is fine.' } },
    { usage: { inputTokens: 10, outputTokens: 10, cost: 1.25 } },
  ]);
  const { receipt } = await post();

  expect(receipt.posted).toEqual({
    id: run.id,
    pullRequest: pull.url,
    review: `${pull.url}#pullrequestreview-1`,
    findings: {
      inline: ['f1', 'f3', 'f4', 'f5', 'f6'],
      inBody: ['f8', 'f2', 'f7'],
      repeated: [],
      leftOut: [],
    },
  });
  expect(places()).toEqual([
    'a.txt RIGHT 4-6',
    'a.txt RIGHT 7-8',
    'new name.txt RIGHT 10-10',
    'new name.txt LEFT 10-10',
    'gone.txt LEFT 2-3',
  ]);
  const [{ body, comments, ...rest }, ...more] = pull.reviews;
  expect(more).toEqual([]);
  expect(rest).toMatchObject({ event: 'COMMENT', commit_id: github.repository.resolve('topic') });
  expect(comments.map((comment) => comment.body.includes('```suggestion'))).toEqual([
    true,
    false,
    false,
    false,
    false,
  ]);
  expect(comments[0].body).toMatch(/Raised by `team\/lead` on `.*sonnet`/);
  expect(body).toMatch(
    /Unchanged file.*Outside the diff.*a\.txt:20.*No patch.*Models: .*sonnet.*Cost: \$1\.25/s,
  );
  expect(body).not.toMatch(/Mistaken|incomplete|not a review of/);
});

test.each([
  ['a push', {}],
  ['a force push', { from: 'main' }],
])('after %s, a comment follows its line or goes in the body', async (_name, how) => {
  const { github, pull, review, post, places } = await setUpReview();
  await review([finding(5, { endLine: 6, suggestion: 'fixed' }), finding(30)]);
  const head = github.repository.commit(
    'topic',
    { 'a.txt': `new\nnew too\n${CHANGED.replace('thirty', '30')}` },
    how,
  );
  await post();

  expect(places()).toEqual(['a.txt RIGHT 7-7']);
  const [{ body, comments, commit_id }] = pull.reviews;
  expect(commit_id).toBe(head);
  expect(comments[0].body).not.toContain('```suggestion');
  expect(body).toMatch(/not a review of the pull request's head.*Wrong at 30.*line was not found/s);
});

test.each(['pulls/list-files', 'pulls/create-review'])(
  'a force push just before %s misplaces nothing',
  async (operation) => {
    const { github, pull, review, post, places } = await setUpReview();
    await review([finding(5)]);
    let head: string;
    github.intercept = (call, proceed) => {
      if (call.operation === operation)
        head ??= github.repository.commit('topic', { 'a.txt': `new\n${CHANGED}` }, { from: 'main' });
      return proceed();
    };
    await post();
    expect(pull.reviews).toMatchObject([{ commit_id: head }]);
    expect(places()).toEqual(['a.txt RIGHT 6-6']);
  },
);

test('a review of uncommitted work puts no comment or suggestion on another line', async () => {
  const { machine, pull, review, post, places } = await setUpReview();
  machine.write('a.txt', `mine\n${CHANGED}`.replace('line 6\n', 'mine too\n'));
  await review([finding(6, { endLine: 7, suggestion: 'fixed' }), finding(7)]);
  await post();
  expect(places()).toEqual(['a.txt RIGHT 5-5']);
  expect(pull.reviews[0].comments[0].body).not.toContain('```suggestion');
});

test('work that was uncommitted in a range and then taken back gets no suggestion', async () => {
  const { machine, pull, review, post } = await setUpReview();
  machine.write('a.txt', CHANGED.replace('line 6\n', 'mine\n'));
  await review([finding(5, { endLine: 6, suggestion: 'fixed' })]);
  await machine.git('checkout', 'a.txt');
  await post();
  expect(pull.reviews[0].comments).toMatchObject([
    { line: 5, body: expect.not.stringContaining('```suggestion') },
  ]);
});

test("a review of CI's merge commit lands on the lines of the head", async () => {
  const { github, machine, pull, start, places } = await setUpReview({ head: { 'b.txt': 'b\n' } });
  github.repository.commit('main', { 'a.txt': lines(40, { 15: 'one\ntwo\nthree' }) });
  await machine.git('fetch', 'origin', 'main', 'refs/pull/1/merge:merge');
  await machine.git('checkout', '--detach', 'merge');
  const steps = [finding(32), finding(16), finding(1, { file: 'b.txt', suggestion: 'c' })];
  await machine.ok(start(steps, '--post'), { env: { GITHUB_REF: 'refs/pull/1/merge' } });

  expect(places()).toEqual(['a.txt RIGHT 30-30', 'b.txt RIGHT 1-1']);
  expect(pull.reviews[0].comments[1].body).toContain('```suggestion\nc\n```');
  expect(pull.reviews[0].body).toContain('a merge of');
  expect(pull.reviews[0].body).not.toContain('not a review of');
});

test('past what one review takes, the most serious are posted and the rest wait for a later review', async () => {
  const files = Object.fromEntries(Array.from({ length: 110 }, (_, index) => [`new/${index}`, `${index}\n`]));
  const { machine, pull, review, post } = await setUpReview({
    head: { ...files, 'z.txt': lines(90, {}, 'z') },
  });
  const detail = 'word '.repeat(700);
  const steps = Array.from({ length: 90 }, (_, index) =>
    finding(index + 1, { file: 'z.txt', detail, severity: index === 89 ? 'critical' : 'low' }),
  );
  const run = await review(steps);
  const { inline, inBody, leftOut } = (await post()).receipt.posted.findings;

  expect(inline).toHaveLength(50);
  expect(inline[0]).toBe('f90');
  expect(leftOut.length).toBeGreaterThan(0);
  expect([...inline, ...inBody, ...leftOut].sort()).toEqual(run.findings.map(({ id }) => id).sort());
  expect(pull.reviews[0].body).toMatch(`${leftOut.length} findings did not fit`);
  expect(pull.reviews[0].body).toMatch(`farero runs findings ${run.id}`);
  expect((await machine.ok(['runs', 'findings', run.id])).findings).toHaveLength(90);

  await review(steps);
  expect((await post()).receipt.posted.findings).toMatchObject({ inline: leftOut, leftOut: [] });
});
