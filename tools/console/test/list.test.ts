import { openDatabase, resolveHome } from '@farero/store';
import { expect, test } from 'vitest';
import { createMachine } from '../../../packages/cli/test/support/farero.ts';
import { playRun, seedPlan } from '../../testing/seed.ts';
import { HOSTILE, installedTeam, openConsole } from './support.ts';

const BOILERPLATE = 'Find what would go wrong if this change were merged. '.repeat(5);
const usage = (cost, costSource = 'reported') => ({ inputTokens: 900, outputTokens: 100, cost, costSource });
const UNPRICED = { report: 'Fine.', usage: usage(null, 'unknown') };

/** Stores a finished run that started at noon, `daysAgo`. */
function addRun({ home }, id, { plan, daysAgo = 0, ...script }) {
  const database = openDatabase(resolveHome({ FARERO_HOME: home }));
  const startedAt = noon(daysAgo).getTime();
  playRun(database, id, { plan: seedPlan(plan), report: 'Done.', startedAt, stepMs: 1000, ...script });
  database.close();
}

function noon(daysAgo) {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo, 12);
}

const dayOf = (daysAgo) => noon(daysAgo).toLocaleDateString('sv');
const titlesOn = (page) => expect.poll(() => page.locator('a.title').allTextContents(), { timeout: 30_000 });

test('runs are told apart, found and ticked, and Compare follows a live run until it is killed', async () => {
  const team = await installedTeam();
  const template = { name: 'review', roles: [], objective: BOILERPLATE };
  const pullRequest = { number: 7, title: HOSTILE };
  const meanwhile = (player) => {
    const send = (input) => player.send({ ...input, ...player.caller('t1') });
    for (const severity of ['low', 'high'])
      send({ type: 'reportFinding', severity, place: {}, words: player.name('{}') });
    send({ type: 'submit', outcome: 'failure' });
  };
  addRun(team, 'aaaa00000001', {
    plan: {
      template,
      objective: `${BOILERPLATE}\n\nMind the cache.`,
      findings: true,
      labels: { team: 'web' },
    },
    daysAgo: 3,
    meanwhile,
    usage: usage(1.5),
    members: [UNPRICED],
  });
  addRun(team, 'bbbb00000002', {
    plan: { template, objective: BOILERPLATE, pullRequest, workflow: 'panel/audit' },
    daysAgo: 2,
    meanwhile: (player) => {
      player.send({
        type: 'failed',
        failure: { kind: 'rejected', message: `Zebra ${HOSTILE}` },
        ...player.caller('t1'),
      });
      player.send({ type: 'finish' });
    },
    stop: 'abandon',
  });
  const { page, button, link, card, field, sees, press, focusIsIn, expectInert, audit } =
    await openConsole(team);
  const row = (text) => page.getByRole('row').filter({ hasText: text });

  const first = row('aaaa00000001');
  for (const text of ['shop', '2 findings, worst high', 'verdict: failure', '$1.50 + unknown'])
    await sees(text, first);
  await link('Mind the cache.').waitFor();
  await expectInert(link(/^#7 /));
  await expectInert(row('bbbb00000002').locator('.outcome'));

  // A new run pushes the rows down, and the focus goes with its row.
  await press(field('Select run aaaa00000001'), 'Space');
  const live = team.start(['Try the parser.']);
  const lead = await live.working('lead');
  await sees(/^change at \w{7}$/, row('Try the parser.'));
  await focusIsIn(first);

  await page.keyboard.press('/');
  await page.keyboard.type('zebra');
  await titlesOn(page).toEqual([expect.stringMatching(/^#7 /)]);
  await field('Search').fill('aaaa0');
  await titlesOn(page).toEqual(['Mind the cache.']);
  await page.goBack();
  await titlesOn(page).toHaveLength(3);
  await field('Template').selectOption('panel/audit');
  await titlesOn(page).toEqual([expect.stringMatching(/^#7 /)]);
  await page.goBack();
  await press(field('Repository'), 'ArrowDown');
  await titlesOn(page).toEqual(['Try the parser.']);

  // The first tick is hidden by the filter, and outlasts a reload and a visit to another page.
  await page.reload();
  await row('Try the parser.').getByRole('checkbox').check();
  await link('Totals').click();
  await sees('1 running', card('In all'));
  await link('Runs').click();
  await sees('Mind the cache.', card('Ticked runs'));
  await sees('Try the parser.', card('Ticked runs'));
  await titlesOn(page).toHaveLength(3);
  await audit('list');

  await page.setViewportSize({ width: 375, height: 860 });
  for (const text of ['failed', '+ unknown']) {
    const { x, width } = await first.getByText(text, { exact: true }).boundingBox();
    expect(x + width, text).toBeLessThan(375);
  }
  const tops = await page.locator('aside nav a').evaluateAll((links) => links.map((one) => one.offsetTop));
  expect(new Set(tops).size).toBe(1);

  await press(button('Compare'));
  const status = card('Differences').locator('.difference', {
    has: page.getByText('status', { exact: true }),
  });
  await sees('running', status);
  expect((await status.getByText('running').boundingBox()).height, 'one line').toBeLessThan(30);
  await lead.delegate('reviewer');
  await (await live.working('reviewer')).end('Fine.');
  await sees('1 completed', card('Differences').locator('.difference', { hasText: 'team/reviewer tasks' }));
  live.kill('SIGKILL');
  await sees('interrupted', status);

  const resumed = team.drive(['runs', 'resume', 'last']);
  const again = await resumed.working('lead');
  await again.call('list_delegations');
  await again.end(`The parser holds. ${HOSTILE}`);
  await sees('completed', status);
  await expectInert(card(/^Report of (?!aaaa0)/));
  await audit('compare');

  await page.goBack();
  await press(button(/Untick aaaa00000001/));
  await sees('Tick one more.');
  await focusIsIn(card('Ticked runs'));
  expect(await field('Select run aaaa00000001').isChecked()).toBe(false);
});

test('totals keep gaps, mark what is unknown, link to their runs, and follow the store', async () => {
  const machine = createMachine();
  const { page, go, button, link, card, field, sees, press, expectInert, audit } = await openConsole(machine);
  await press(link('Totals'));
  await sees('No runs in this period');

  addRun(machine, 'old', { daysAgo: 20, usage: usage(10) });
  addRun(machine, 'reported', { daysAgo: 6, usage: usage(2), plan: { objective: 'The one.' } });
  addRun(machine, 'estimated', { daysAgo: 5, usage: usage(1, 'estimated'), report: undefined });
  addRun(machine, 'partial', {
    daysAgo: 2,
    usage: usage(1),
    members: [UNPRICED],
    plan: { workflow: `x/${HOSTILE}` },
  });
  addRun(machine, 'killed', { daysAgo: 0, stop: 'abandon' });
  await sees('$14.00', card('In all'));
  await field('Period').selectOption('7');
  await sees('$4.00 (estimated) + unknown', card('In all'));
  await sees('The cost of 2 tasks is unknown');
  const cells = (name) =>
    card(name)
      .locator('tbody tr')
      .evaluateAll((rows) => rows.map(({ cells }) => [0, 1, 5].map((at) => cells[at].textContent)));
  expect(await cells('Figures by day')).toEqual([
    [dayOf(0), '1 interrupted', 'unknown'],
    [dayOf(2), '1 completed', '$1.00 + unknown'],
    [dayOf(5), '1 failed', '$1.00 (estimated)'],
    [dayOf(6), '1 completed', '$2.00'],
  ]);

  const bars = card('Cost by day').locator('path.recharts-rectangle');
  await bars.nth(4).waitFor();
  const drawn = await bars.evaluateAll((paths) =>
    paths.map((bar) => ({ name: bar.getAttribute('name'), box: bar.getBoundingClientRect().toJSON() })),
  );
  const [reported, , estimated] = drawn.map(({ box }) => box);
  const placed = drawn.map(({ name, box }) => [
    name,
    Math.round((box.x - reported.x) / (estimated.x - reported.x)),
    name.startsWith('Unknown') ? box.top < reported.top : Math.round((2 * box.height) / reported.height),
  ]);
  expect(placed).toEqual([
    ['Reported', 0, 2],
    ['Reported', 4, 1],
    ['Includes estimates', 1, 1],
    ['Unknown, not to scale', 4, true],
    ['Unknown, not to scale', 6, true],
  ]);
  await audit('totals-day');

  // With nothing new in the store, a poll gets the result that was worked out before.
  const ask = async () =>
    (
      await (
        await page.request.post(new URL('api/totals', page.url()).href, {
          data: { by: 'day', days: 7, here: false },
        })
      ).json()
    ).result.tookMs;
  expect(await ask()).toBe(await ask());

  await press(link(dayOf(6)));
  await titlesOn(page).toEqual(['The one.']);
  await field('Started').selectOption('Any time');
  await titlesOn(page).toHaveLength(5);

  for (let index = 0; index < 12; index++)
    addRun(machine, `more${index}`, {
      daysAgo: 1,
      usage: usage(0.01 * index),
      plan: { workflow: `pack/t${index}` },
    });
  await go('/totals?days=7');
  await press(button('By template'));
  await sees('The charts show the 12 of 14');
  await expectInert(card('Cost by template'));
  await expectInert(card('Figures by template'));
  await audit('totals-template');
  await link('panel/review').click();
  await titlesOn(page).toHaveLength(3);
  await page.goBack();
  await button('By model').click();
  await sees('seed/medium', card('Figures by model'));
  expect(await cells('Figures by model')).toEqual([
    ['seed/large', '14 completed, 1 failed, 1 interrupted', '$4.66 (estimated) + unknown'],
    ['seed/medium', '1 completed', 'unknown'],
  ]);
  await audit('totals-model');
  await field('Repository').selectOption('This repository');
  await sees('No runs in this period');
});
