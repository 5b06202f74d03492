import { expect, test } from 'vitest';
import { createTeam } from '../scenarios/support/team.ts';

const answersIn = (prompt) => prompt.match(/You asked: .*\n\nThe person answered: .*/g) ?? [];
const pair = (question, answer) => `You asked: ${question}\n\nThe person answered: ${answer}`;
const REFUSED = { exitCode: 4, receipt: { error: { code: 'question-not-open' } } };

/** Leaves a run with two open questions and a reviewer at work, and kills its owner. Gives its id. */
async function askAndDie(team) {
  const run = team.start();
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  await run.working('reviewer');
  for (const question of ['Which branch?', 'How strict?']) await lead.call('ask_user', { question });
  run.kill('SIGKILL');
  await run.ended;
  return (await team.show()).id;
}

test('answers that come in reverse order, one of them twice, each reach their asker once', async () => {
  const team = await createTeam();
  // A later run, whose questions have the same ids.
  const [id, other] = [await askAndDie(team), await askAndDie(team)];

  const run = team.drive(['runs', 'answer', id, 'q2', 'Very.']);
  const [lead, reviewer] = await Promise.all([run.working('lead'), run.working('reviewer')]);
  expect(answersIn(lead.prompt)).toEqual([pair('How strict?', 'Very.')]);
  expect(lead.prompt).toMatch(/Still open: .*question q1\./);
  await lead.end('Waiting.');

  expect(await team.json(['runs', 'answer', id, 'q2', 'Hardly.'])).toMatchObject(REFUSED);
  await team.ok(['runs', 'answer', id, 'q1', 'The release.']);
  expect(answersIn(await lead.report('Waiting.'))).toEqual([pair('Which branch?', 'The release.')]);
  await reviewer.end('Fine.');
  expect(answersIn(await lead.report('Done.'))).toEqual([]);

  expect((await run.done()).receipt.run).toMatchObject({
    status: 'completed',
    questions: [
      { id: 'q1', answer: 'The release.' },
      { id: 'q2', answer: 'Very.' },
    ],
  });
  expect(JSON.stringify(reviewer.received)).not.toMatch(/Very\.|The release\./);
  const { questions } = (await team.ok(['runs', 'show', other])).run;
  expect(questions.map(({ answer }) => answer)).toEqual([undefined, undefined]);
});

test('of two answers to one question at once, the asker gets the one that was not refused', async () => {
  const team = await createTeam();
  const id = await askAndDie(team);
  const texts = ['Very.', 'Hardly.'];
  const rivals = texts.map((text) => team.drive(['runs', 'answer', id, 'q2', text]));
  const loser = await Promise.race(rivals.map((rival, index) => rival.ended.then(() => index)));
  expect(await rivals[loser].done()).toMatchObject(REFUSED);

  const run = rivals[1 - loser];
  const lead = await run.working('lead');
  expect(answersIn(lead.prompt)).toEqual([pair('How strict?', texts[1 - loser])]);
  await lead.end('Waiting.');
  await (await run.working('reviewer')).end('Fine.');
  expect(answersIn(await lead.report('Waiting.'))).toEqual([]);
  const { status, questions } = (await run.done()).receipt.run;
  expect([status, ...questions.map(({ answer }) => answer)]).toEqual([
    'waiting',
    undefined,
    texts[1 - loser],
  ]);
});
