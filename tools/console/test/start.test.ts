import { expect, test } from 'vitest';
import { models, PANEL } from '../../../packages/cli/test/scenarios/support/team.ts';
import { installedTeam, openConsole } from './support.ts';

test('a run gets its own models, limits, branch and checks, from a draft that outlasts the page', async () => {
  const roles = { ...PANEL, reviewer: { ...PANEL.reviewer, models: models('m2') } };
  const workflows = { go: { title: 'Go', roles: Object.keys(roles), objective: 'Review <what>.' } };
  const team = await installedTeam({ roles, extension: { workflows } });
  await team.git('switch', 'main');
  const { page, button, link, card, field, sees, press, focusIsIn, audit } = await openConsole(team);
  const open = (title) => press(page.locator('summary', { hasText: title }));
  await sees('No runs yet');
  await audit('empty');

  await press(link('Templates'));
  await sees(`lead may change files in your checkout, ${team.work}.`);
  await field('Edit the whole objective').check();
  await button('Start').click();
  await sees('The objective has an unfilled placeholder: <what>', page.getByRole('alert'));
  await field('Objective').fill('My own.');
  for (const isOn of [false, true]) await field('Edit the whole objective').setChecked(isOn);
  expect(await field('Objective').inputValue()).toBe('My own.');
  await field('Edit the whole objective').uncheck();
  await field('What should the team do?').fill('the new parser');
  await press(field('Work in a private clone'), 'Space');
  await field('Work on').selectOption('head');

  // The engine's advice names the page's controls, and Enter in a box starts nothing.
  await field('Branch or commit').fill('nothing');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await sees('Give “Branch or commit” a branch, tag or commit');
  await field('Branch or commit').fill('change');
  await open('Models');
  await press(button('Add a model: team/reviewer'));
  await field('Model: team/reviewer, choice 1').selectOption('stage/m3');
  await sees(/skeptic/, page.getByRole('alert').last());
  await field('Model: team/reviewer, choice 1').selectOption('stage/m4');
  await open('Limits');
  // A comma must not make 250 dollars, and the box that stops a start is shown even if it was folded away.
  await field('US dollars').pressSequentially('2,50');
  await open('Limits');
  await button('Start').click();
  await focusIsIn(field('US dollars'));
  await field('US dollars').fill('2.5');
  await field('Minutes').fill('0.5');
  await open('Checks and set-up');
  await field('Checks').fill('test -f app.js\n\n  grep -q two app.js  \n');
  await open('More');
  await field('Labels').fill('ticket = A-7');
  await field('Must report: reviewer').check();
  await press(field('Add a role'), 'ArrowDown');
  expect(await field(/^With /).count()).toBe(0);

  await link('Roles').click();
  await link('Templates').click();
  await page.reload();
  await sees('lead may change files in a private clone.');
  await sees('stage/m4', card('Roles'));
  await audit('templates');
  await button('Start').dblclick();
  await (await team.stage.agent('lead')).turn();
  await button('Cancel').click();
  await button('Cancel the run').click();
  await sees('The run was cancelled on request.');

  expect((await team.ok(['runs', 'list'])).runs).toHaveLength(1);
  const { plan } = await team.show();
  expect(plan).toMatchObject({
    objective: 'Review the new parser.',
    worktree: true,
    workspace: { head: 'change' },
    labels: { ticket: 'A-7' },
    limits: { maxCost: 2.5, timeoutMs: 30_000 },
    requirements: { checks: ['test -f app.js', 'grep -q two app.js'], roles: ['team/reviewer'] },
  });
  expect(plan.roles.map((role) => role.models[0].model)).toEqual(['m1', 'm4', 'm3']);

  await link('Templates').click();
  expect(await field('What should the team do?').inputValue()).toBe('');
  expect(await field('Work in a private clone').isChecked()).toBe(true);
});
