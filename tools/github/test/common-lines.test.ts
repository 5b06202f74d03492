// A line such as `debugger;` can stand in several places, so its text alone does not say which finding it has.
import { expect, test } from 'vitest';
import { finding, setUpReview } from './support/reviewing.ts';

const source = (first, second) => ({
  'b.js': `function first() {\n  ${first}\n}\nfunction second() {\n  ${second}\n}\n`,
});
const at = (line) => finding(line, { file: 'b.js', title: 'A debugger statement' });

async function afterPush(files, lines) {
  const team = await setUpReview({ head: source('debugger;', 'go();') });
  await team.review([at(2)]);
  await team.post();
  team.github.repository.commit('topic', files);
  await team.machine.git('pull');
  await team.review(lines.map(at));
  return { ...team, posted: (await team.post()).receipt.posted.findings };
}

test('a second such line gets a comment, and the first gets no other', async () => {
  const { posted, places } = await afterPush(source('debugger;', 'debugger;'), [2, 5]);
  expect([posted.repeated, places()]).toEqual([['f1'], ['b.js RIGHT 5-5']]);
});

test('one that is gone from its function and stands in another is named again', async () => {
  const { pull } = await afterPush(source('go();', 'debugger;'), [5]);
  expect(pull.reviews[1].body).toContain('`b.js:5`: A debugger statement');
});

test('one that only has new lines above it is left out', async () => {
  const { pull, posted } = await afterPush(source('log();\n  debugger;', 'go();'), [3]);
  expect(posted.repeated).toEqual(['f1']);
  expect(pull.reviews[1].body).not.toContain('A debugger statement');
});

test('after a push, a comment does not land on the same text in another function', async () => {
  const { github, review, post } = await setUpReview({ head: source('debugger;', 'go();') });
  await review([at(2)]);
  github.repository.commit('topic', source('go();', 'debugger;'));
  expect((await post()).receipt.posted.findings).toMatchObject({ inline: [], inBody: ['f1'] });
});
