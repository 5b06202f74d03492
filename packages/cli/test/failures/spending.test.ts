import { expect, test } from 'vitest';
import { createTeam, models } from '../scenarios/support/team.ts';

const solo = (model) => ({ lead: { instructions: 'Lead.', models: models(model) } });
const usage = (inputTokens, outputTokens, more) => ({ usage: { inputTokens, outputTokens, ...more } });
const spend = (agent, amount) =>
  agent.update({ sessionUpdate: 'usage_update', used: 1, size: 100, cost: { amount, currency: 'USD' } });

test('a model with no price counts at a high rate, which stops the run, and each view says what is in doubt', async () => {
  const team = await createTeam();
  const run = team.start();
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  // This is what an agent says when it has no price either.
  await spend(reviewer, 0);
  await reviewer.end('Fine.', usage(10_000_000, 0));
  const { reason, summary, id } = (await run.done()).receipt.run;
  expect(reason).toMatchObject({ limit: 'maxCost', message: expect.stringContaining('at a high rate') });
  expect(summary).toContain(
    'Tokens: 10,000,000. Cost: $150.00 (high estimate), plus an unknown amount for team/lead. ' +
      'No price is known for stage/m2',
  );
  for (const view of [['list'], ['stats'], ['export', id, '--format', 'markdown']])
    expect((await team.run(['runs', ...view])).stdout).toMatch(
      /150\.00 \\?\(high estimate\\?\) \\?\+ unknown/,
    );
  await team.ok(['runs', 'verify', id]);
});

test('cached tokens have their own price, under a key in any case', async () => {
  const team = await createTeam({
    roles: solo('m1'),
    settings: { prices: { M1: { input: 5, output: 25 } } },
  });
  const run = team.start();
  await (await run.working('lead')).end('Done.', usage(100_000, 100_000, { cachedReadTokens: 20_000_000 }));
  expect((await run.done()).receipt.run.summary.at(-1)).toBe('Tokens: 20,200,000. Cost: $13.00 (estimated)');
});

test('a reported cost replaces the estimate of an earlier turn, and a cut turn leaves a part unknown', async () => {
  const team = await createTeam();
  const run = team.start();
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  await lead.end('Waiting.', usage(1_000_000, 0));
  const reviewer = await run.working('reviewer');
  await spend(reviewer, 1);
  await reviewer.end('Fine.', usage(500, 0));
  await lead.turn();
  await spend(lead, 2);
  await lead.update({ sessionUpdate: 'tool_call', toolCallId: 'a', title: 'More work' });
  await lead.fail(-32000);
  expect((await run.done()).receipt.run.usage).toEqual({
    inputTokens: 1_000_500,
    outputTokens: 0,
    cost: 3,
    costSource: 'reported',
    partialCost: true,
  });
});

test("an agent's running total of tokens counts once, across turns and processes", async () => {
  const team = await createTeam();
  team.saveSettings({ providers: { stage: { ...team.stage.provider, tokenTotals: 'session' } } });
  const first = team.start(['--max-tokens', '100']);
  const lead = await first.working('lead');
  await lead.delegate('reviewer');
  await lead.end('Waiting.', usage(100, 10));
  expect((await first.done()).receipt.run.status).toBe('paused');

  const run = team.drive(['runs', 'resume', 'last', '--max-tokens', '1000']);
  await (await run.working('reviewer')).end('Fine.');
  const again = await run.working('lead');
  await again.delegate('skeptic');
  await again.end('Waiting.', usage(250, 20));
  await (await run.working('skeptic')).end('Fine.');
  await again.turn();
  await again.end('Done.', usage(450, 30));
  expect((await run.done()).receipt.run.usage).toMatchObject({ inputTokens: 450, outputTokens: 30 });
});

test('the plan gives each price, and names the agents whose spending it cannot see in a turn', async () => {
  const team = await createTeam({ roles: solo('sonnet'), stage: { models: ['sonnet'] } });
  const plan = (...flags) => team.run(['workflows', 'plan', 'team/go', '--from', team.source, ...flags]);
  const { stdout, stderr } = await plan();
  expect(stdout).toMatch(/Spending +stage may report spending only when a turn ends/);
  expect(stdout).toMatch(/Price +stage\/sonnet: .* \(from the price table\)/);
  expect(stderr).toBe('');

  team.write('farero.json', { prices: { sonet: { input: 3, output: 15 } } });
  const warned = (await plan('--max-cost', '100')).stderr;
  expect(warned).toContain('may not see the spending of team/lead (stage)');
  expect(warned).toMatch(/a price for "sonet", and no provider offers that model. Did you mean sonnet\?/);
});
