import { expect, test } from 'vitest';
import { PAIR, startRun } from '../support/test-run.ts';

const MAX_WAIT_MS = 50_000;

async function delegated(options) {
  const run = await startRun({ roles: PAIR, ...options });
  const lead = await run.agents.turnOf('lead');
  await lead.call('delegate_task', { role: 'reviewer', prompt: 'Look.' });
  return { run, lead, member: await run.agents.turnOf('reviewer') };
}

test('list_delegations waits for a report, and gives it once', async () => {
  const { run, lead, member } = await delegated();
  const waiting = lead.call('list_delegations', { wait: true });
  await run.clock.untilTimerOf(MAX_WAIT_MS);
  member.end('One defect.');
  expect(await waiting).toMatchObject({ delegations: [{ task: 't2', report: 'One defect.' }], open: 0 });
  expect(await lead.call('list_delegations')).toMatchObject({ delegations: [] });
});

test('list_delegations stops waiting before an agent’s own timeout would', async () => {
  const { run, lead } = await delegated();
  const waiting = lead.call('list_delegations', { wait: true });
  await run.clock.untilTimerOf(MAX_WAIT_MS);
  run.clock.advance(MAX_WAIT_MS);
  expect(await waiting).toMatchObject({ delegations: [{ task: 't2', status: 'running' }], open: 1 });
});

test('a member has none of the root’s tools', async () => {
  const { member } = await delegated();
  expect((await member.call('ask_user', { question: 'Why?' })).refusal).toContain('no such tool');
});

test('a cancelled task’s token stops working', async () => {
  const { lead, member } = await delegated();
  await lead.call('cancel_task', { task: 't2' });
  await expect(member.call('plugin_guide')).rejects.toThrow('its task is over');
});
