import { expect, test } from 'vitest';
import { openHome, upTo } from '../audit/support.ts';
import { collect, createTeam, models, PANEL } from './support/team.ts';

const plan = (team, ...flags) =>
  team.drive(['workflows', 'plan', 'team/go', '--from', team.source, ...flags]).done();

test('an agent with no choice of model is one model, whatever the settings list for it', async () => {
  const team = await createTeam({ repository: false, stage: { manner: () => ({ models: [] }) } });
  const { exitCode, receipt } = await team.start().done();
  expect([exitCode, receipt.error.code]).toEqual([4, 'not-independent']);
  expect(receipt.error.message).toContain('the agent of stage offers no choice of model');
  expect(team.stage.agents).toEqual([]);
});

test('an agent that loses its choice of model after planning does no independent work', async () => {
  const manner = ({ task }) => (task === undefined ? {} : { models: [] });
  const roles = { reviewer: PANEL.reviewer, skeptic: PANEL.skeptic };
  const team = await createTeam({ roles, repository: false, stage: { manner } });
  const { exitCode, receipt } = await team.start().done();
  expect(exitCode).toBe(1);
  expect(receipt.run.tasks[0].attempts).toMatchObject([
    { error: { kind: 'model-mismatch', message: expect.stringContaining('offers no choice of model') } },
  ]);
});

test('a mistyped effort of a listed model is refused with the efforts on offer', async () => {
  const stage = { models: ['opus[1m]', 'qwen3:32b'] };
  const team = await createTeam({ roles: { lead: { models: models('opus') } }, repository: false, stage });
  const { exitCode, receipt } = await plan(team, '--model', 'lead=opus:hihg');
  expect([exitCode, receipt.error.code]).toEqual([4, 'no-model']);
  expect(receipt.error.message).toContain('takes only the efforts low, high');

  const planned = await plan(team, '--model', 'lead=opus:high,qwen3:32b');
  expect(planned.receipt.plan.roles[0].models).toMatchObject([
    { model: 'opus[1m]', effort: 'high' },
    { model: 'qwen3:32b' },
  ]);
});

test('a run that an earlier release planned on two names of one model goes on only with another model', async () => {
  const team = await createTeam({ repository: false });
  const flags = ['--simulate', '--model', 'reviewer=qwen3:32b'];
  const { id } = (await team.start(flags).done()).receipt.run;
  const old = openHome(team).copyRun(id, 'aaaaaaaaaaaa', {
    plan: (plan) => JSON.parse(JSON.stringify(plan).replaceAll('"m3"', '"Qwen/Qwen3-32B-AWQ"')),
    events: upTo('attempt.started'),
  });
  for (const command of ['resume', 'rerun']) {
    const { exitCode, receipt } = await team.drive(['runs', command, old]).done();
    expect([exitCode, receipt.error.code]).toEqual([4, 'not-independent']);
  }
  expect((await team.drive(['runs', 'rerun', old, '--model', 'skeptic=m4']).done()).exitCode).toBe(0);
});

test("a follow-up cannot move a role to the agent with no choice that wrote its rival's report", async () => {
  const roles = { ...PANEL, skeptic: { ...PANEL.skeptic, models: models('x1') } };
  const team = await createTeam({ roles, repository: false, stage: { manner: () => ({ models: [] }) } });
  const { provider } = team.stage;
  team.saveSettings({ providers: { stage: provider, other: { ...provider, models: [{ id: 'x1' }] } } });
  const first = team.start();
  const lead = await first.working('lead');
  await lead.delegate('reviewer');
  await (await first.working('reviewer')).end('No defects.');
  await collect(lead, 1);
  await lead.end('No findings.');
  await first.done();

  const swap = ['--model', 'reviewer=x1', '--model', 'skeptic=m3'];
  const { receipt } = await team.drive(['runs', 'continue', 'last', 'Ask the skeptic.', ...swap]).done();
  expect(receipt.error).toMatchObject({
    code: 'not-independent',
    message: expect.stringContaining('which reported on m2'),
  });
});
