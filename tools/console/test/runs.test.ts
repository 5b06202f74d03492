import { readFileSync } from 'node:fs';
import { elapsed } from '@farero/base';
import { expect, test } from 'vitest';
import { models, PANEL, testSandboxed } from '../../../packages/cli/test/scenarios/support/team.ts';
import { listen } from '../../testing/listen.ts';
import { HOSTILE, installedTeam, openConsole } from './support.ts';

async function working(team, name) {
  const agent = await team.stage.agent(name);
  return Object.assign(agent, { prompt: await agent.turn() });
}

test('a run is watched, answered, paused, resumed, followed up and repeated, by keyboard and from two tabs', async () => {
  const team = await installedTeam({
    roles: { ...PANEL, reviewer: { ...PANEL.reviewer, models: models('m2', 'm4') } },
  });
  const flags = ['--detach', '--max-parallel', '2', '--check', 'echo Two is wrong; test -f done'];
  const { id } = (await team.json(['workflows', 'start', 'team/go', 'the parser', ...flags])).receipt.run;
  const { page, go, openTab, button, link, card, field, sees, press, focusIsIn, audit } =
    await openConsole(team);
  await go(`/runs/${id}`);
  const head = page.locator('.page-head');

  const lead = await working(team, 'lead');
  await lead.delegate('reviewer');
  await (await working(team, 'reviewer')).fail(429);
  const reviewer = await working(team, 'reviewer');
  await lead.delegate('reviewer', 'Look again.');
  await press(button(/t3.*queued/, card('Delegation')));
  await sees('It has not started.', card('Task t3: reviewer'));
  await sees('Nothing has been said yet.');
  await lead.call('cancel_task', { task: 't3' });
  await button(/reviewer.*m4.*running/, card('Delegation')).waitFor();
  await button('t2', page.getByRole('group', { name: 'team/reviewer' })).click();
  await sees('A brief for reviewer.', card('Task t2: reviewer'));
  await reviewer.end('## Found\n\nAn **empty** input crashes it.');
  await card('Task t2: reviewer').getByRole('heading', { name: 'Found' }).waitFor();
  await press(button('Attempts'));
  await sees('rate-limit', card('Task t2: reviewer'));

  await lead.call('list_delegations');
  await lead.call('ask_user', { question: 'Is an empty input allowed?' });
  await lead.end('Waiting.');
  await sees('waiting', head);
  await press(button(/lead/, card('Delegation')));
  await sees('It waits for your answer.');
  const other = await openTab(`/runs/${id}`);
  await other.card('Question from lead').waitFor();
  await field('Your answer').fill('It is.');
  await audit('question');
  await press(button('Answer'));
  expect((await working(team, 'lead')).prompt).toContain('It is.');
  await sees('It is.', card('Questions'));
  await focusIsIn(page.locator('main'));
  await other.card('Question from lead').waitFor({ state: 'detached' });

  await press(button('Pause'));
  await sees('The run was paused on request.');
  await focusIsIn(head);
  await other.sees('It waits for the run to be resumed.');
  expect(await other.page.locator('main').textContent()).not.toContain('running');
  await press(button('Send a message'));
  await page.keyboard.type('Mind the tests.');
  await press(button('Send'));
  await sees('Your message was sent.');
  await focusIsIn(button('Send a message'));
  await press(button('Resume'));
  const resumed = await working(team, 'lead');
  expect(resumed.prompt).toContain('Mind the tests.');
  await resumed.end('One defect stands.');
  await resumed.turn();
  await sees('exited with 1', card('Checks'));
  expect(await card('Checks').locator('pre').textContent()).toContain('Two is wrong');
  await resumed.sh('touch done');
  await resumed.end('One defect stands.');
  await sees('passed', card('Checks'));
  await sees('One defect stands.', card('Task t1: lead'));
  await sees('fell back from stage/m2 to stage/m4', card('Summary'));
  await audit('run');
  expect(await page.locator('main').textContent()).not.toContain('farero runs');

  await press(button('Pinned plan'));
  await sees(/^sha256:/);
  await audit('plan');
  await press(button('Verify'));
  await sees('The record holds together.');
  await audit('verify');
  const [download] = await Promise.all([page.waitForEvent('download'), press(link('Export'))]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('One defect stands.');

  await press(button('Follow up'));
  await page.keyboard.type('Does it affect the API?');
  await press(page.locator('summary', { hasText: 'Limits' }));
  await field('US dollars').fill('3');
  await audit('follow-up');
  await press(button('Start'));
  const followUp = await working(team, 'lead');
  expect(followUp.prompt).toContain('Does it affect the API?');
  await followUp.end('No.');
  const next = (await team.ok(['runs', 'wait', 'last'])).run;
  expect(next.limits.maxCost).toBe(3);
  await other.link(`Continued by ${next.id}`).waitFor();
  await press(link(`Follows up ${id}`));
  await link(`Continued by ${next.id}`).waitFor();
  expect(await button('Follow up').count()).toBe(0);

  await press(button('Run again'));
  await button('Start').dblclick();
  await working(team, 'lead');
  await link(`Repeats ${id}`).waitFor();
  await press(button('Cancel'));
  for (const name of ['Go back', 'Cancel']) await button(name).and(page.locator(':focus')).press('Enter');
  await audit('cancel');
  await press(button('Cancel the run'));
  await sees('The run was cancelled on request.');
  const { runs } = await team.ok(['runs', 'list']);
  expect(runs).toHaveLength(3);
  await other.link(`Repeated by ${runs[0].id}`).waitFor();
});

testSandboxed(
  'a run that is killed, over its limit or waiting for a model says so, and goes on',
  async () => {
    const team = await installedTeam();
    const { host } = new URL((await listen((_, response) => response.end('Here.'))).url);
    const run = team.start(['--max-cost', '1', '--timeout', '10m']);
    const first = await run.working('lead');
    const { id } = await team.show();
    const { page, go, stop, button, link, card, field, sees, audit } = await openConsole(team);
    await go(`/runs/${id}?view=nothing`);
    const get = `node -e "http.get({ port: new URL(process.env.HTTP_PROXY).port, path: 'http://${host}/' }, (r) => r.pipe(process.stdout))"`;
    await first.sh(get);
    await sees(host, card('Refused hosts'));

    for (let call = 1; call <= 60; call++) {
      const status = call < 60 ? 'completed' : 'in_progress';
      await first.update({
        sessionUpdate: 'tool_call',
        toolCallId: `c${call}`,
        title: `Step ${call}`,
        status,
      });
    }
    await sees('running', page.locator('.transcript li', { hasText: 'Step 60' }));

    run.kill('SIGKILL');
    await sees("The run's process died.");
    await sees('Step 60 (unfinished)');
    expect(await page.locator('main').textContent()).not.toContain('running');
    await page.locator('summary', { hasText: 'Network' }).click();
    await field(`Allow ${host}, which was refused`).check();
    await button('Resume').click();
    const lead = await working(team, 'lead');
    expect((await lead.sh(get)).stdout).toBe('Here.');

    // One request takes the run far past its limit, and the turn that was cut off has no known cost.
    await lead.update({
      sessionUpdate: 'usage_update',
      used: 1,
      size: 100,
      cost: { amount: 6.4, currency: 'USD' },
    });
    await sees('The run reached its cost limit of $1.');
    await sees('$6.40 + unknown');
    expect(await field('US dollars').inputValue()).toBe('20');
    const { events } = await team.ok(['runs', 'events', id]);
    expect(await page.locator('.ticks small').last().textContent()).toBe(
      elapsed(events.at(-1).at - events[0].at),
    );
    await audit('limit');
    await button('Resume with this limit').click();
    await (await working(team, 'lead')).fail(429, { retryAfterMs: 3_600_000 });
    await sees(/It waits for a model, and goes on by itself at /);
    expect(await page.locator('main').textContent()).not.toMatch(/running|errorKind|retryAfterMs/);
    expect((await team.show()).limits.maxCost).toBe(20);
    await button('Cancel').click();
    await button('Cancel the run').click();
    await sees('The run was cancelled on request.');

    await go('/templates/nothing');
    await sees('Nothing has that name');
    await go('/runs/nothing');
    await sees('No run is named nothing.', page.getByRole('alert'));
    await link('Runs', page.getByRole('alert')).click();
    await sees(id);
    await stop();
    await sees('The console has stopped, so this page may be out of date.');
    await audit('stopped');
  },
);

test("agents' and packages' text stays text", async () => {
  const team = await installedTeam({
    roles: { lead: { description: HOSTILE, instructions: HOSTILE, models: models('m1') } },
    extension: { workflows: { go: { roles: ['lead'], objective: HOSTILE } } },
  });
  const steps = [
    { call: 'ask_user', arguments: { question: HOSTILE } },
    { wait: 'prompt' },
    { say: HOSTILE },
  ];
  const script = team.write('../script.json', { roles: { lead: steps } });
  const start = ['workflows', 'start', 'team/go', '--objective', HOSTILE, '--simulate', script];
  const { id } = (await team.json(start)).receipt.run;
  await team.ok(['runs', 'answer', id, 'q1', HOSTILE]);
  const { page, go, button, card, sees, expectInert } = await openConsole(team);

  for (const [route, landmark] of [
    ['/templates', 'Workspace and limits'],
    [`/runs/${id}?view=plan`, 'Simulated. No model is called.'],
    [`/runs/${id}`, 'Task t1: lead'],
  ]) {
    await go(route);
    await sees(landmark);
    await expectInert();
  }
  await expectInert(card('Questions'));
  expect(await page.locator('.report').textContent()).toContain('<script>');
  await button('Transcript').click();
  await expectInert(page.locator('.transcript'));
});
