import { expect, test } from 'vitest';
import { collect, createTeam, models, PANEL } from '../scenarios/support/team.ts';

const toolsOf = async (agent) => (await (await agent.mcp()).listTools()).tools;

test('a wrong call is a tool error that names what is valid, and starts nothing', async () => {
  const roles = { ...PANEL, outsider: { models: models('m4') } };
  const team = await createTeam({ roles, extension: { listed: Object.keys(PANEL) } });
  const run = team.start();
  const lead = await run.working('lead');
  for (const role of ['revewer', 'outsider', 'team/outsider', 'other/reviewer', 'lead', '__proto__', '']) {
    const { error } = await lead.call('delegate_task', { role, prompt: 'Go.' });
    expect(error, role).toMatch(/Choose from: team\/reviewer, team\/skeptic\.$/);
  }
  for (const input of [
    { role: 'reviewer' },
    { role: 'reviewer', prompt: ' ' },
    { role: 'reviewer', prompt: 'Go.', model: 'm4' },
  ]) {
    expect((await lead.call('delegate_task', input)).error).toContain(
      'takes: role, prompt, maker, continue.',
    );
  }
  expect(
    (await lead.call('delegate_task', { role: 'reviewer', prompt: 'Go.', maker: 'acme' })).error,
  ).toContain('Leave maker out');
  expect((await lead.call('plugin_guide', { plugin: 'teem' })).error).toContain('Did you mean team?');

  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  expect((await toolsOf(reviewer)).map((tool) => tool.name)).toEqual(['plugin_guide']);
  for (const tool of ['delegate_task', 'ask_user', 'submit_result']) {
    expect((await reviewer.call(tool, { role: 'skeptic', prompt: 'Go.' })).error).toContain(
      'It has: plugin_guide.',
    );
  }
  await reviewer.end('Fine.');
  await collect(lead, 1);
  await lead.end('Done.');
  expect((await run.done()).receipt.run.tasks.map((task) => task.role)).toEqual([
    'team/lead',
    'team/reviewer',
  ]);
});

test('a task reaches only its own children, and a token dies with its task', async () => {
  const team = await createTeam({ roles: { ...PANEL, reviewer: { ...PANEL.reviewer, delegation: true } } });
  const run = team.start();
  const lead = await run.working('lead');
  await lead.delegate('skeptic');
  const skeptic = await run.working('skeptic');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  expect((await reviewer.call('cancel_task', { task: 't2' })).error).toContain('Your open tasks: none.');
  expect((await reviewer.call('delegate_task', { role: 'lead', prompt: 'Go.' })).error).toContain(
    'Choose from: team/skeptic.',
  );
  await skeptic.end('For the lead alone.');
  await collect(lead, 1);

  expect((await reviewer.call('read_report', { task: 't2' })).error).toContain('finished tasks: none.');
  expect(
    (await reviewer.call('delegate_task', { role: 'skeptic', prompt: 'Go.', continue: 't2' })).error,
  ).toContain('finished tasks: none.');
  expect(await reviewer.call('list_delegations', { all: true })).toEqual({ delegations: [] });
  for (const headers of [skeptic.endpoint.headers, { authorization: 'Bearer guess' }, {}]) {
    expect((await fetch(lead.endpoint.url, { method: 'POST', headers, body: '{}' })).status).toBe(401);
  }
  expect(lead.argv.join(' ')).not.toContain(lead.endpoint.headers.Authorization.split(' ')[1]);

  expect(await lead.call('cancel_task', { task: 't3' })).toEqual({ task: 't3', status: 'cancelled' });
  await reviewer.gone;
  await lead.end('Done.');
  expect((await run.done()).receipt.run.tasks.map((task) => task.status)).toEqual([
    'completed',
    'completed',
    'cancelled',
  ]);
});

test('every engine tool, with all of its arguments, is granted without asking even to a read-only root', async () => {
  const team = await createTeam({ roles: { ...PANEL, lead: { ...PANEL.lead, readOnly: true } } });
  const run = team.start(['--sandbox', 'off']);
  const lead = await run.working('lead');
  const tools = await toolsOf(lead);
  expect(tools.length).toBeGreaterThan(1);
  for (const { name, inputSchema } of tools) {
    const granted = await lead.askPermission({
      title: `mcp__farero__${name}`,
      kind: 'other',
      rawInput: inputSchema.properties,
    });
    expect(granted, name).toBe(true);
  }
  expect(await lead.askPermission({ title: 'mcp__other__tool', kind: 'other', rawInput: {} })).toBe(false);
  await lead.end('Done.');
  await run.done();
});
