import { readFileSync } from 'node:fs';
import { elapsed } from '@farero/base';
import { expect, test } from 'vitest';
import { models, PANEL } from '../../../packages/cli/test/scenarios/support/team.ts';
import { HOSTILE, installedTeam, openConsole } from './support.ts';

test('a template is started, watched, answered, paused and resumed, and compared with another run', async () => {
  const roles = { ...PANEL, reviewer: { ...PANEL.reviewer, models: models('m2', 'm4') } };
  const workflows = { go: { title: 'Go', roles: Object.keys(roles), objective: 'Review <what>.' } };
  const team = await installedTeam({ roles, extension: { workflows } });
  const { page, button, link, card, sees, audit } = await openConsole(team);
  const working = async (name) => {
    const agent = await team.stage.agent(name);
    return Object.assign(agent, { prompt: await agent.turn() });
  };
  await sees('No runs yet');
  await audit('empty');

  await link('Start a template').click();
  await sees('stage/m2 → stage/m4', card('Roles'));
  await page.getByLabel('Objective').fill('Review <what>. Be brief.');
  await button('Start').click();
  await sees('The objective has an unfilled placeholder');
  await page.getByLabel('Objective').fill('Review the new parser.');
  await audit('templates');
  await button('Start').click();

  const lead = await working('lead');
  expect(lead.prompt).toContain('Review the new parser.');
  await lead.delegate('reviewer');
  await (await working('reviewer')).fail(429);
  const reviewer = await working('reviewer');
  await button(/reviewer.*m4.*running/, card('Delegation')).waitFor();
  await button('t2', page.getByRole('group', { name: 'team/reviewer' })).click();
  await sees('A brief for reviewer.', card('Task t2: reviewer'));
  await reviewer.end('## Found\n\nAn **empty** input crashes it.');
  await card('Task t2: reviewer').getByRole('heading', { name: 'Found' }).waitFor();
  await button('Attempts').click();
  await sees('rate-limit', card('Task t2: reviewer'));

  await lead.call('list_delegations');
  await lead.call('ask_user', { question: 'Is an empty input allowed?' });
  await lead.end('Waiting.');
  await page.locator('.page-head').getByText('waiting').waitFor();
  await page.getByLabel('Your answer').fill('It is.');
  await audit('question');
  await button('Answer').click();
  expect((await working('lead')).prompt).toContain('It is.');

  await button('Pause').click();
  await sees('The run was paused on request.');
  await button('Resume').click();
  await (await working('lead')).end('One defect stands.');
  await button(/lead.*completed/, card('Delegation')).click();
  await sees('One defect stands.', card('Task t1: lead'));
  await sees('fell back from stage/m2 to stage/m4', card('Summary'));
  await audit('run');
  await button('Pinned plan').click();
  await sees(/^sha256:/);
  await audit('plan');
  await button('Verify').click();
  await sees('The record holds together.');
  await audit('verify');
  const [download] = await Promise.all([page.waitForEvent('download'), link('Export').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('One defect stands.');

  await team.ok(['roles', 'create', 'strict', '--read-only', '--instructions', 'Trust no input.']);
  await team.ok(['roles', 'bind', 'team/skeptic', 'strict']);
  await team.json([
    'workflows',
    'start',
    'team/go',
    'it',
    '--simulate',
    '--model',
    'lead=m5',
    '--label',
    'pr=7',
  ]);
  await link('Runs').click();
  await sees('pr=7');
  await page.keyboard.press('/');
  await page.keyboard.type('crashes');
  await page.getByText('pr=7').waitFor({ state: 'detached' });
  await page.getByRole('checkbox').check();
  await page.getByLabel('Search').clear();
  await page.getByRole('row', { name: /pr=7/ }).getByRole('checkbox').check();
  await audit('runs');
  await button('Compare').click();
  await sees('+Trust no input.', card('Differences'));
  await sees(/m5/, card('Differences'));
  await sees('One defect stands.');
  await audit('compare');
});

test('a limit is raised, a run is cancelled, and a stopped console says so', async () => {
  const team = await installedTeam();
  const start = ['workflows', 'start', 'team/go', '--simulate', '--max-tasks', '2'];
  const [first, second] = [await team.json(start), await team.json(start)].map(
    ({ receipt }) => receipt.run.id,
  );
  const { page, go, stop, button, link, card, sees, audit } = await openConsole(team);

  await go(`/runs/${first}`);
  await button('Resume with this limit').waitFor();
  const { events } = await team.ok(['runs', 'events', first]);
  expect(await page.locator('.ticks small').last().textContent()).toBe(
    elapsed(events.at(-1).at - events[0].at),
  );
  await audit('limit');
  await button('Resume with this limit').click();
  await button(/lead.*completed/, card('Delegation')).waitFor();
  expect((await team.ok(['runs', 'wait', first])).run.limits.maxTasks).toBe(4);

  await go(`/runs/${second}?view=nothing`);
  await card('Timeline').waitFor();
  await button('Cancel').press('Enter');
  for (const name of ['Go back', 'Cancel']) await button(name).and(page.locator(':focus')).press('Enter');
  await audit('cancel');
  await button('Cancel the run').click();
  await sees('The run was cancelled on request.');

  await button('Pinned plan').click();
  await sees('Simulated. No model is called.');

  await go('/runs?status=odd&page=x&label=pr');
  await sees('filters nothing');
  expect(await page.getByLabel('Status').inputValue()).toBe('odd');
  await link('Clear the filters').click();
  await sees(first);
  await team.ok(['plugins', 'disable', 'team']);
  await go('/packages');
  await sees('farero plugins enable team');
  await go('/roles');
  await page.getByLabel('Name').fill('mine');
  await button('Create').click();
  await link(/^mine/).click();
  await button('Remove the role…').click();
  await audit('remove-role');
  await page.keyboard.press('Escape');
  expect((await team.ok(['roles', 'show', 'mine'])).role.selector).toBe('mine');
  await button('Remove the role…').click();
  await button('Remove the role').click();
  await page.waitForURL(/roles$/);
  await link(/^mine/).waitFor({ state: 'detached' });
  for (const route of ['/templates', '/packages']) {
    await go(`${route}/nothing`);
    await sees('Nothing has that name');
  }
  await go('/runs/nothing');
  await sees('No run is named nothing.', page.getByRole('alert'));
  await stop();
  await link('Roles').click();
  await sees('The console has stopped');
  await audit('stopped');
});

test("agents' and packages' text stays text", async () => {
  const team = await installedTeam({
    roles: { lead: { description: HOSTILE, instructions: HOSTILE, models: models('m1') } },
  });
  const script = team.write('../script.json', {
    roles: {
      lead: [{ call: 'submit_result', arguments: { outcome: 'success', alone: HOSTILE } }, { say: HOSTILE }],
    },
  });
  const { run } = await team.ok([
    'workflows',
    'start',
    'team/go',
    '--objective',
    HOSTILE,
    '--simulate',
    script,
  ]);
  const { page, go, button, sees, expectInert } = await openConsole(team);

  for (const [route, landmark] of [
    ['/runs', 'Compare'],
    ['/roles', 'Your choices'],
    ['/templates', 'Workspace and limits'],
    [`/runs/${run.id}/against/${run.id}`, 'Nothing differs.'],
    [`/runs/${run.id}?view=plan`, 'Workspace and limits'],
    [`/runs/${run.id}`, 'Task t1: lead'],
  ]) {
    await go(route);
    await sees(landmark);
    await expectInert();
  }
  expect(await page.locator('.report').textContent()).toContain('<script>');
  await button('Transcript').click();
  await sees(/^Said/);
  await expectInert();
});
