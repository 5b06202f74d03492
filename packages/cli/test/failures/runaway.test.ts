import { expect, test } from 'vitest';
import { collect, createTeam, PANEL } from '../scenarios/support/team.ts';

const usage = (inputTokens, outputTokens) => ({
  usage: { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens },
});
const spend = (agent, amount) =>
  agent.update({ sessionUpdate: 'usage_update', used: 1, size: 100, cost: { amount, currency: 'USD' } });

test('a root that delegates for ever is paused by a named limit, which resume raises', async () => {
  const team = await createTeam();
  const first = team.start(['--max-tasks', '2']);
  const lead = await first.working('lead');
  await lead.delegate('reviewer', 'Once.');
  await (await first.working('reviewer')).end('Fine.', usage(100, 10));
  await collect(lead, 1);
  await lead.delegate('reviewer', 'Twice.').catch(() => {});
  expect(await first.done()).toMatchObject({
    exitCode: 6,
    receipt: { run: { reason: { limit: 'maxTasks' }, taskCount: 2 } },
  });

  const run = team.drive(['runs', 'resume', 'last', '--max-tasks', '3']);
  const again = await run.working('lead');
  expect([await again.delegate('reviewer', 'Once.'), await again.delegate('reviewer', 'Twice.')]).toEqual([
    't2',
    't3',
  ]);
  await (await run.working('t3')).end('Fine.', usage(200, 20));
  await collect(again, 2);
  await again.end('Done.');
  const { run: ended } = (await run.done()).receipt;
  expect(ended.usage).toMatchObject({ inputTokens: 300, outputTokens: 30 });
  expect([ended.limits.maxTasks, ended.plan.limits.maxTasks]).toEqual([3, 2]);
});

test('cost pauses a run in the middle of a turn, and is not counted twice after a resume', async () => {
  const team = await createTeam();
  const first = team.start(['--max-cost', '1']);
  await spend(await first.working('lead'), 1.5);
  expect((await first.done()).receipt.run).toMatchObject({ status: 'paused', reason: { limit: 'maxCost' } });

  const run = team.drive(['runs', 'resume', 'last', '--max-cost', '5']);
  const lead = await run.working('lead');
  await spend(lead, 2);
  await lead.end('Done.');
  expect((await run.done()).receipt.run.usage).toMatchObject({ cost: 2, costSource: 'reported' });
});

test('a final report that passes the limit is kept, and its cost is estimated from prices', async () => {
  const team = await createTeam({
    roles: { lead: PANEL.lead },
    settings: { prices: { m1: { input: 2, output: 10 } } },
  });
  // A project's price, under any name, does not undercut the user's.
  team.write('farero.json', { prices: { 'stage/m1': { input: 0, output: 0 } } });
  const run = team.start(['--max-tokens', '10']);
  await (await run.working('lead')).end('Done.', usage(1_000_000, 100_000));
  const { status, summary } = (await run.done()).receipt.run;
  expect([status, summary.at(-1)]).toEqual(['completed', 'Tokens: 1,100,000. Cost: $3.00 (estimated)']);
});

test('with no limit given, a root that delegates for ever is paused by the default one', async () => {
  const team = await createTeam();
  const run = team.start();
  const lead = await run.working('lead');
  const delegateForEver = async () => {
    for (;;) await lead.delegate('reviewer');
  };
  await expect(delegateForEver()).rejects.toThrow();
  expect(await run.done()).toMatchObject({
    exitCode: 6,
    receipt: { run: { status: 'paused', reason: { limit: 'maxTasks' }, taskCount: 200 } },
  });
});

test('tokens spent before a SIGKILL count towards the limit after it', async () => {
  const team = await createTeam();
  const first = team.start(['--max-tokens', '200']);
  const lead = await first.working('lead');
  for (const role of ['reviewer', 'skeptic']) await lead.delegate(role);
  await first.working('skeptic');
  await (await first.working('reviewer')).end('Fine.', usage(100, 10));
  await collect(lead, 1);
  first.kill('SIGKILL');
  await first.ended;

  const run = team.drive(['runs', 'resume', 'last']);
  await (await run.working('skeptic')).end('Fine.', usage(100, 10));
  expect((await run.done()).receipt.run).toMatchObject({ status: 'paused', reason: { limit: 'maxTokens' } });
  expect((await team.run(['runs', 'show', 'last'])).stdout).toContain('Tokens: 220.');
});
