import { expect, test } from 'vitest';
import { collect, createTeam, models, PANEL } from '../scenarios/support/team.ts';

test("each agent gets its role's model and effort, whatever the environment and its own default say", async () => {
  const roles = { lead: { models: [{ model: 'm3', effort: 'high' }] }, reviewer: PANEL.reviewer };
  const team = await createTeam({ roles });
  const env = { ANTHROPIC_MODEL: 'm4', OPENAI_MODEL: 'm4', GEMINI_MODEL: 'm4' };
  const run = team.start(['--model', 'reviewer=m2:low'], { env });
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  expect([lead.model, lead.effort, reviewer.model, reviewer.effort]).toEqual(['m3', 'high', 'm2', 'low']);
  expect(Object.values(lead.env)).not.toContain('m4');
  await reviewer.end('Fine.');
  await collect(lead, 1);
  await lead.end('Done.');
  const { tasks } = (await run.done()).receipt.run;
  expect(tasks.map((task) => task.attempts)).toMatchObject([
    [{ provider: 'stage', model: 'm3', effort: 'high', confirmedModel: 'm3', outcome: 'completed' }],
    [{ model: 'm2', confirmedModel: 'm2' }],
  ]);
});

test('an agent that confirms another model gets no prompt, and the run fails with that on record', async () => {
  const team = await createTeam({
    roles: { lead: { models: models('m2') } },
    stage: { manner: () => ({ confirms: 'm4' }) },
  });
  const { exitCode, receipt } = await team.start().done();
  expect([exitCode, receipt.error.code]).toEqual([1, 'model-mismatch']);
  expect(receipt.run.tasks[0].attempts).toMatchObject([
    { model: 'm2', confirmedModel: 'm4', outcome: 'failed' },
  ]);
  expect(team.stage.agents.flatMap((agent) => agent.received.map(({ method }) => method))).not.toContain(
    'session/prompt',
  );
});

test('an agent that changes its model in the middle of a turn loses that attempt to the next choice', async () => {
  const team = await createTeam({ roles: { lead: { models: models('m2', 'm3') } } });
  const run = team.start();
  const first = await run.working('lead');
  const options = ['m2', 'm4'].map((value) => ({ value, name: value }));
  const configOptions = [
    { id: 'model', name: 'Model', category: 'model', type: 'select', currentValue: 'm4', options },
  ];
  await first.update({ sessionUpdate: 'config_option_update', configOptions });
  await (await run.working('lead')).end('Done.');
  expect((await run.done()).receipt.run.tasks[0].attempts).toMatchObject([
    { model: 'm2', confirmedModel: 'm4', error: { kind: 'model-mismatch' } },
    { model: 'm3', outcome: 'completed' },
  ]);
});
