import { expect, test } from 'vitest';
import { openConsole } from '../../console/test/support.ts';
import { finding, setUpReview } from './support/reviewing.ts';

test('the console posts a review once, after a question, and starts a run on a pull request', async () => {
  const { machine, pull, review, places } = await setUpReview();
  const { id } = await review([finding(5), finding(20)]);
  const { page, go, button, link, field, sees, press, focusIsIn, audit } = await openConsole(machine);
  const post = async (number) => {
    await press(button('Post'));
    await field('Pull request').fill(number);
    await page.keyboard.press('Enter');
    await button('Post the review').waitFor();
  };
  await go(`/runs/${id}?view=findings`);
  await post('9');
  await press(button('Post the review'));
  await sees(`The findings are stored. To post them: “Post” on run ${id}`, page.getByRole('alert'));
  await post('1');
  await audit('post');
  expect(pull.reviews).toEqual([]);
  await button('Post the review').dblclick();
  await sees("The review is posted. Findings: 1 in comments, 1 in the review's body.");
  await focusIsIn(button('Post'));
  await link(new RegExp(`^${pull.url}#`)).waitFor();
  await post('1');
  await press(button('Post the review'));
  await sees('was posted before, so nothing was sent.');
  expect([pull.reviews.length, places()]).toEqual([1, ['a.txt RIGHT 5-5']]);

  await machine.git('checkout', 'main');
  await go('/templates/change-review/change-review');
  await field('Simulate, with no model').check();
  await field('Work on').selectOption('pr');
  await field('Pull request').fill('1');
  await button('Start').click();
  await button('Changes').click();
  await sees(/^thirty$/);
  expect((await machine.ok(['runs', 'wait', 'last'])).run.plan.pullRequest.url).toBe(pull.url);
});
