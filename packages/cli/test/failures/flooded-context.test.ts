import { expect, test } from 'vitest';
import { createTeam, PANEL } from '../scenarios/support/team.ts';

test("ten reports of 1 MB leave the root's prompt bounded, and the store has them whole", async () => {
  const team = await createTeam({
    roles: { lead: PANEL.lead, reviewer: { ...PANEL.reviewer, concurrent: true } },
  });
  const run = team.start(['--max-parallel', '10']);
  const lead = await run.working('lead');
  const reportOf = (task) => `${task} begins ${'x'.repeat(1_000_000)} ${task} ends`;
  const tasks = [];
  for (let count = 0; count < 10; count++) tasks.push(await lead.delegate('reviewer'));
  for (const task of tasks) {
    const member = await run.working(task);
    await member.end(reportOf(task));
    await member.gone;
  }
  await lead.end('Waiting.');

  const prompt = await lead.turn();
  expect(prompt.length).toBeLessThan(65_000);
  for (const task of tasks)
    expect(prompt).toMatch(new RegExp(`${task} begins x+\n\n.*read_report: task "${task}", offset 6000`));
  expect(JSON.stringify(await lead.call('list_delegations', { all: true })).length).toBeLessThan(65_000);
  expect((await lead.call('read_report', { task: 't11', offset: 999_000 })).text).toMatch(/^x+ t11 ends$/);
  await lead.end('Done.');
  const stored = (await run.done()).receipt.run.tasks.slice(1);
  expect(stored.map((task) => task.report === reportOf(task.id))).toEqual(Array(10).fill(true));
});
