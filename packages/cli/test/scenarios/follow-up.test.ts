import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { collect, createTeam, models, SANDBOX_MODES } from './support/team.ts';

const spend = (agent, amount) =>
  agent.update({ sessionUpdate: 'usage_update', used: 1, size: 100, cost: { amount, currency: 'USD' } });

test.each(SANDBOX_MODES)("a follow-up goes on with the root's conversation (sandbox %s)", async (mode) => {
  const team = await createTeam();
  const first = team.start(['--sandbox', mode, '--read-only']);
  const lead = await first.working('lead');
  await lead.sh('echo kept > "$FARERO_STATE_DIR/memory"');
  await spend(lead, 2);
  await lead.end('Two findings.');
  const { id } = (await first.done()).receipt.run;
  rmSync(team.source, { recursive: true });

  const second = team.drive(['runs', 'continue', id, 'Now fix finding 2.']);
  const again = await second.working('lead');
  expect([again.loaded, again.session, again.cwd]).toEqual([true, lead.session, lead.cwd]);
  expect((await again.sh('cat "$FARERO_STATE_DIR/memory"')).stdout).toBe('kept\n');
  expect(again.prompt).toMatch(/Now fix finding 2\.$/);
  expect(again.prompt).not.toContain('Two findings.');
  await spend(again, 3);
  await again.end('Fixed.');
  const { run } = (await second.done()).receipt;
  expect(run).toMatchObject({ report: 'Fixed.', plan: { continues: { run: id } }, usage: { cost: 1 } });
  expect((await team.ok(['runs', 'show', id])).run).toMatchObject({
    status: 'completed',
    continuedBy: run.id,
  });
  expect(await team.json(['runs', 'continue', id, 'More.'])).toMatchObject({
    exitCode: 4,
    receipt: { error: { code: 'already-continued', hint: expect.stringContaining(run.id) } },
  });
});

test('a run whose root is out of quota is rescued on another model, with its finished reports', async () => {
  const team = await createTeam();
  const first = team.start(['--require-role', 'all']);
  const lead = await first.working('lead');
  await lead.delegate('reviewer');
  await (await first.working('reviewer')).end(`A defect. ${'x'.repeat(20_000)} The end.`);
  await collect(lead, 1);
  expect((await team.json(['runs', 'continue', 'last', 'Go on.'])).receipt.error.code).toBe('run-owned');
  await lead.fail(429, { retryAfterMs: 3_600_000 });
  const { run: paused, error } = (await first.done()).receipt;
  expect([paused.reason.code, error.hint]).toEqual(['no-model', expect.stringContaining('runs continue')]);

  for (const flags of [['skeptic=m2'], ['skeptic=m2', '--model', 'reviewer=m4'], ['lead=absent']]) {
    expect((await team.json(['runs', 'continue', 'last', 'Go on.', '--model', ...flags])).exitCode).toBe(4);
  }
  expect((await team.show()).status).toBe('paused');

  const second = team.drive(['runs', 'continue', 'last', 'Go on.', '--model', 'lead=m4']);
  const rescuer = await second.working('lead');
  expect([rescuer.model, rescuer.loaded]).toEqual(['m4', false]);
  expect(rescuer.prompt).toMatch(/Review the change\.[^]*A defect\.[^]*Go on\.$/);
  const rest = await rescuer.call('read_report', { task: `${paused.id}/t2`, offset: 16_000 });
  expect(rest.text).toMatch(/The end\.$/);
  await rescuer.delegate('skeptic');
  await (await second.working('skeptic')).end('Agreed.');
  await collect(rescuer, 1);
  await rescuer.end('One defect.');
  const { run } = (await second.done()).receipt;
  expect([run.status, ...run.plan.roles.map((role) => role.models[0].model)]).toEqual([
    'completed',
    'm4',
    'm2',
    'm3',
  ]);
  expect((await team.ok(['runs', 'show', paused.id])).run.reason.code).toBe('continued');
});

test('a follow-up that finds the checkout busy leaves the run as it was', async () => {
  const team = await createTeam({
    roles: { lead: { models: models('m1') }, builder: { models: models('m2') } },
  });
  const first = team.start();
  await first.working('lead');
  expect((await team.json(['runs', 'continue', 'last', 'Go on.'])).receipt.error.code).toBe('run-owned');
  const { id } = (await team.ok(['runs', 'pause', 'last'])).run;
  await first.ended;
  await team.start().working('lead');
  expect((await team.json(['runs', 'continue', id, 'Go on.'])).receipt.error.code).toBe('checkout-busy');
  expect((await team.ok(['runs', 'show', id])).run.status).toBe('paused');
});

test("the person's answers and messages reach a follow-up, also past one that got nowhere", async () => {
  const team = await createTeam();
  const first = team.start();
  const lead = await first.working('lead');
  await lead.call('ask_user', { question: 'Which database?' });
  await team.ok(['runs', 'pause', 'last']);
  await first.ended;
  await team.ok(['runs', 'send', 'last', 'Leave the API alone.']);
  const second = team.drive(['runs', 'answer', 'last', 'q1', 'SQLite.']);
  await (await second.working('lead')).fail(429, { retryAfterMs: 3_600_000 });
  await second.ended;
  await team.ok(['runs', 'send', 'last', 'Keep it short.']);

  for (const flags of [[], [], ['--model', 'lead=m4']]) {
    const next = team.drive(['runs', 'continue', 'last', 'Go on.', ...flags]);
    const root = await next.working('lead');
    expect(root.prompt).toMatch(/SQLite\.[^]*Leave the API alone\.[^]*Keep it short\.[^]*Go on\.$/);
    await root.fail(429, { retryAfterMs: 3_600_000 });
    await next.ended;
  }
});
