import path from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS, writeEvaluator } from '../support/commands.ts';
import { NOTES, relayedTo, shipServers } from './support/servers.ts';
import { createTeam, manifest, PANEL } from './support/team.ts';

const skill = (text) => `---\nname: measure\ndescription: Measures.\n---\n${text}\n`;

/** A team, and beside it the installed package `kit`, which has a skill, commands and a server. */
async function teamWithKit(settings) {
  const team = await createTeam({ roles: { lead: PANEL.lead, reviewer: PANEL.reviewer }, settings });
  const kit = manifest({ idle: PANEL.lead }, { ...COMMANDS, name: 'kit' });
  const folder = path.dirname(team.write('../kit/plugin.json', kit));
  team.write('../kit/skills/measure/SKILL.md', skill('Measure twice.'));
  writeEvaluator(team, folder);
  await shipServers(team, { notes: NOTES }, '../kit');
  await team.ok(['plugins', 'install', folder, '--yes']);
  return team;
}

test("--plugin gives every role a package's skills, commands and servers, within its access", async () => {
  const team = await teamWithKit();
  const run = team.start(['--plugin', 'kit']);
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');

  for (const agent of [lead, reviewer]) {
    expect(agent.prompt).toContain('added these packages to the run: "kit"');
    const page = await agent.call('plugin_guide', { plugin: 'kit', skill: 'measure' });
    expect(page.instructions).toContain('Measure twice.');
  }
  expect(await relayedTo(lead)).toContain('notes__add');
  expect(await relayedTo(reviewer)).toEqual([]);

  const { handle } = await lead.call('plugin_guide', { plugin: 'kit' });
  const request = { handle, command: 'edit', input: { code: 'console.log(6 * 7)' } };
  const { ticket } = await lead.call('plugin_prepare', request);
  expect((await lead.call('plugin_run', { ticket })).stdout).toBe('42\n');
  expect((await reviewer.call('plugin_prepare', request)).error).toContain('read-only role cannot run it');
  await expect(lead.delegate('kit/idle')).rejects.toThrow('Choose from: team/reviewer.');
});

test("an added package is in the plan, and the run's revision stays the template's own", async () => {
  const team = await teamWithKit({ roles: { solo: PANEL.lead }, workflows: { mine: { roles: ['solo'] } } });
  const planning = ['workflows', 'plan', 'team/go', '--from', team.source];
  const { plan: bare } = await team.ok(planning);
  const { plan } = await team.ok([...planning, '--plugin', 'kit', '--plugin', 'team', '--plugin', 'kit']);
  expect(plan).toMatchObject({ revision: bare.revision, config: {} });
  expect(plan.packages.map(({ name }) => name)).toEqual(['team', 'kit']);

  const local = ['workflows', 'plan', 'mine', 'Go.', '--plugin', 'kit'];
  const { revision, config, packages } = (await team.ok(local)).plan;
  expect([revision, config]).toEqual([null, {}]);
  expect(packages).toMatchObject([{ name: 'kit', added: true, config: { depth: 2 } }]);
  expect((await team.run(local)).stdout).toMatch(/Plugin +kit 1\.0\.0 sha256:/);

  const refusal = async (name) => (await team.json([...planning, '--plugin', name])).receipt.error;
  expect(await refusal('kid')).toMatchObject({ code: 'unknown-package', hint: 'Did you mean kit?' });
  await team.ok(['plugins', 'disable', 'kit']);
  expect((await refusal('kit')).hint).toContain('farero plugins enable kit');
});

test('resume, continue and rerun keep the revision of an added package', async () => {
  const team = await teamWithKit();
  const first = team.start(['--plugin', 'kit']);
  await first.working('lead');
  first.kill('SIGINT');
  const { id } = (await first.done()).receipt.run;
  team.write('../kit/skills/measure/SKILL.md', skill('Guess.'));
  await team.ok(['plugins', 'update', 'kit', '--yes']);

  for (const command of [
    ['resume', id],
    ['continue', id, 'More.'],
    ['rerun', id],
  ]) {
    const run = team.drive(['runs', ...command]);
    const lead = await run.working('lead');
    const page = await lead.call('plugin_guide', { plugin: 'kit', skill: 'measure' });
    expect(page.instructions).toContain('Measure twice.');
    await lead.end('Done.');
    expect((await run.done()).exitCode).toBe(0);
  }
});
