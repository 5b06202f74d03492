/* global document, scrollY */
import { expect, test } from 'vitest';
import { createMachine } from '../../../packages/cli/test/support/farero.ts';
import { seedLargeRun, seedRuns } from '../../testing/seed.ts';
import { openConsole } from './support.ts';

// 100,000 take a minute and 1 GB to make.
const RUNS = Number(process.env.FARERO_TEST_RUNS ?? 300);
const MAX_ELEMENTS = 2000;

test(`the page stays small with ${RUNS} runs and a run of 10,000 tasks`, async () => {
  const machine = createMachine();
  const ids = seedRuns(machine.home, RUNS);
  const large = seedLargeRun(machine.home, 10_000);
  const { page, go, button, card, sees, audit } = await openConsole(machine);
  const size = () => page.locator('main *').count();

  await sees(large);
  await audit('many-runs');
  await button('Next page').click();
  await sees(ids.at(-50));
  await page.getByLabel('Order').selectOption('oldest');
  await sees(ids[0]);
  expect(await size()).toBeLessThan(MAX_ELEMENTS);

  await page.locator('a.title').last().click();
  await card('Timeline').waitFor();
  expect(await page.evaluate(() => [scrollY, document.activeElement.tagName])).toEqual([0, 'MAIN']);

  await go('/totals?days=all');
  await sees((RUNS + 1).toLocaleString('en-US'), card('In all'));
  await card('Outcomes by day').locator('path.recharts-rectangle').first().waitFor();
  expect(await size()).toBeLessThan(MAX_ELEMENTS);
  await audit('many-totals');

  await go(`/runs/${large}`);
  await sees('1 to 10 of 9,999');
  await page.getByLabel('Find tasks').fill('failed');
  await button(/t9001.*failed/, card('Delegation')).click();
  await card('Task t9001: reviewer').getByRole('alert').waitFor();
  await page.getByLabel('Find tasks').clear();
  await sees('8,991 to 9,000 of 9,999');
  expect(await size()).toBeLessThan(MAX_ELEMENTS);
  await audit('large-run');

  // The plan is asked for later, and must not wait its turn.
  const answered = [];
  page.on('response', (response) => response.url().endsWith('/verify') && answered.push('verify'));
  await Promise.all([page.waitForRequest(/verify$/), button('Verify').click()]);
  await page.request.post(new URL('api/pinnedPlan', page.url()).href, {
    data: { run: large },
    failOnStatusCode: true,
  });
  answered.push('plan');
  await card('The record holds together.').waitFor({ timeout: 0 });
  expect(answered).toEqual(['plan', 'verify']);
});
