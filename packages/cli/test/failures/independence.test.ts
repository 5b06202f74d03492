import { expect, test } from 'vitest';
import { createTeam, models, PANEL } from '../scenarios/support/team.ts';

const OFFERED = ['m1', 'opus', 'claude-opus-5-20260801', 'gateway/claude-opus-5', 'sonnet', 'auto'];
const LISTED = ['opus', 'claude-opus-5-20260801', 'gateway/claude-opus-5', 'opus:high', 'auto'];

test.each(LISTED)('a skeptic on %s is not independent of a reviewer on opus', async (model) => {
  const team = await createTeam({ stage: { models: OFFERED }, repository: false });
  const { exitCode, receipt } = await team
    .start(['--model', 'reviewer=opus', '--model', `skeptic=${model}`])
    .done();
  expect([exitCode, receipt.error.code]).toEqual([4, 'not-independent']);
  expect(receipt.error.message).toMatch(/(?=.*reviewer)(?=.*skeptic)/);
  expect(team.stage.agents).toEqual([]);

  const flags = ['--from', team.source, '--model', 'reviewer=opus', '--model', `skeptic=${model},sonnet`];
  const { plan } = await team.ok(['workflows', 'plan', 'team/go', ...flags]);
  expect(plan.roles[2]).toMatchObject({
    models: [{ model: 'sonnet' }],
    skipped: [{ reason: expect.any(String) }],
  });
});

test("a fallback never reaches the other role's model, nor does a resume after the settings have changed", async () => {
  const roles = { ...PANEL, skeptic: { ...PANEL.skeptic, models: models('m3', 'm2', 'm4') } };
  const team = await createTeam({ roles });
  const first = team.start();
  await (await first.working('lead')).delegate('skeptic');
  await (await first.working('skeptic')).fail(-32000);
  expect((await first.working('skeptic')).model).toBe('m4');
  first.kill('SIGKILL');
  await first.ended;

  team.saveSettings({ models: { 'team/skeptic': models('m2') } });
  const run = team.drive(['runs', 'resume', 'last']);
  const [lead, skeptic] = await Promise.all([run.working('lead'), run.working('skeptic')]);
  await skeptic.fail(-32000);
  await lead.end('Waiting.');
  const { tasks, reason } = (await run.done()).receipt.run;
  expect(reason.code).toBe('no-model');
  expect(tasks[1].attempts.map((attempt) => attempt.model)).toEqual(['m3', 'm4', 'm4']);
});
