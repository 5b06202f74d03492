import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { collect, createTeam, manifest, models, PANEL, SANDBOX_MODES } from './support/team.ts';

test.each(SANDBOX_MODES)(
  'two members work at once and the lead is woken with each report (sandbox %s)',
  async (mode) => {
    const team = await createTeam({ extension: { instructions: 'Be brief.' } });
    const run = team.start(['--sandbox', mode]);
    const lead = await run.working('lead');
    const base = (await team.git('rev-parse', 'main')).trim();
    expect(lead.prompt).toMatch(
      /reviewer \(.*skeptic \(.*delegate_task.*ask_user.*Lead the review\..*Be brief\..*Review the change\.$/s,
    );
    expect(lead.prompt).toContain(`git diff ${base}`);
    await lead.delegate('reviewer', 'A brief for the reviewer alone.');
    await lead.delegate('team/skeptic');
    await lead.end('Waiting.');

    const [reviewer, skeptic] = await Promise.all([run.working('reviewer'), run.working('skeptic')]);
    expect([lead.model, reviewer.model, skeptic.model]).toEqual(['m1', 'm2', 'm3']);
    expect(skeptic.prompt).not.toMatch(/reviewer alone|Find defects|Lead the review|Review the change/);
    await skeptic.end('I doubt it.');
    expect(await lead.report('Still waiting.')).toMatch(
      /t3 \(team\/skeptic, on m3\).*I doubt it\..*Still open: t2/s,
    );
    await reviewer.end('Line 2 is wrong.');
    const last = await lead.turn();
    expect(last).toContain('Line 2 is wrong.');
    expect(last).not.toContain('I doubt it.');
    await lead.sh('echo three >> app.js');
    await lead.end('One defect.');

    const { exitCode, receipt } = await run.done();
    expect(exitCode).toBe(0);
    expect(receipt.run).toEqual(await team.show());
    expect(receipt.run).toMatchObject({
      status: 'completed',
      report: 'One defect.',
      unusedRoles: [],
      violations: [],
    });
    expect(receipt.run.summary).toEqual([
      'team/lead reported on stage/m1',
      'team/reviewer reported on stage/m2',
      'team/skeptic reported on stage/m3',
      'Files changed: app.js',
      'Tokens: unknown. Cost: unknown',
      expect.stringContaining(`farero runs undo ${receipt.run.id}`),
    ]);
    await Promise.all(team.stage.agents.map((agent) => agent.gone));

    const { transcripts } = await team.ok(['runs', 'transcript', 'last', 'reviewer']);
    expect(transcripts[0].entries.map((entry) => entry.type)).toEqual(['instructions', 'prompt', 'message']);
    expect(transcripts[0].entries[0].text).toContain('Find defects.');
    const log = readFileSync(receipt.run.log, 'utf8');
    expect(JSON.parse(log.trim().split('\n').at(-1))).toMatchObject({
      msg: 'run.completed',
      run: receipt.run.id,
    });
    expect(log).not.toContain(lead.endpoint.headers.Authorization.split(' ')[1]);
  },
);

test('a report that the lead has listed does not wake it again, and unused roles are named', async () => {
  const team = await createTeam();
  const run = team.start();
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  await (await run.working('reviewer')).end('Fine.');
  expect(await collect(lead, 1)).toMatchObject({
    t2: { status: 'completed', report: 'Fine.', source: { reviewer: { model: 'm2' } } },
  });
  expect(await lead.call('list_delegations', { wait: true })).toMatchObject({ delegations: [] });
  await lead.end('Done.');
  expect((await run.done()).receipt.run).toMatchObject({ report: 'Done.', unusedRoles: ['team/skeptic'] });
});

test('an update and a new configuration reach later runs only', async () => {
  const config = { tone: { type: 'string', maxLength: 20, default: 'calm' } };
  const team = await createTeam({ extension: { config } });
  const skill = (text) =>
    team.write(
      '../team/skills/style/SKILL.md',
      `---\nname: style\ndescription: How to write.\n---\n${text}\n`,
    );
  skill('The old style.');
  const first = await team.ok(['plugins', 'install', team.source, '--yes']);
  await team.ok(['plugins', 'config', 'team', '--set', 'tone=stern']);
  const run = team.drive(['workflows', 'start', 'team/go']);
  const lead = await run.working('lead');
  const { plan } = await team.show();

  const roles = {
    lead: PANEL.lead,
    reviewer: { ...PANEL.reviewer, instructions: 'New words.', models: models('m4') },
  };
  team.write('../team/plugin.json', manifest(roles, { config, version: '2.0.0' }));
  skill('The new style.');
  const second = await team.ok(['plugins', 'update', 'team', '--yes']);
  await team.ok(['plugins', 'config', 'team', '--set', 'tone=merry']);
  const { plan: later } = await team.ok(['workflows', 'plan', 'team/go']);
  expect(later).toMatchObject({
    revision: second.digest,
    config: { tone: 'merry' },
    template: { roles: ['lead', 'reviewer'] },
  });
  team.saveSettings({ providers: {} });

  expect(await lead.call('plugin_guide', { plugin: 'team' })).toMatchObject({
    version: '1.0.0',
    config: { tone: 'stern' },
  });
  expect((await lead.call('plugin_guide', { plugin: 'team', skill: 'style' })).instructions).toContain(
    'The old style.',
  );
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  expect([reviewer.model, reviewer.prompt]).toEqual(['m2', expect.stringContaining('Find defects.')]);
  await reviewer.end('Fine.');
  await collect(lead, 1);
  await lead.end('Done.');
  expect((await run.done()).exitCode).toBe(0);

  expect((await team.show()).plan).toEqual(plan);
  expect(plan).toMatchObject({
    revision: first.digest,
    config: { tone: 'stern' },
    template: { roles: ['lead', 'reviewer', 'skeptic'] },
  });
  expect(first.digest).not.toBe(second.digest);
});

test('a template with a role that needs a browser is unavailable, with that reason', async () => {
  const team = await createTeam({
    roles: { ...PANEL, ui: { readOnly: true, models: models('m4'), requires: { browser: true } } },
  });
  await team.ok(['plugins', 'install', team.source, '--yes']);
  for (const settings of [{}, { providers: {} }]) {
    team.saveSettings(settings);
    const { workflows } = await team.ok(['workflows', 'list']);
    expect(workflows.slice(0, 1)).toMatchObject([
      {
        name: 'team/go',
        status: 'unavailable',
        reason: expect.stringMatching(/team\/ui.*farero providers add browser/),
      },
    ]);
    expect((await team.start().done()).exitCode).toBe(4);
  }
});

test('only one run at a time has members that write in a checkout', async () => {
  const team = await createTeam({ roles: { lead: PANEL.lead, builder: { models: models('m2') } } });
  const first = team.start();
  const lead = await first.working('lead');
  expect(await team.start().done()).toMatchObject({
    exitCode: 4,
    receipt: { error: { code: 'checkout-busy' } },
  });
  await lead.end('Done.');
  await first.done();
  const third = team.start();
  await (await third.working('lead')).end('Done again.');
  expect((await third.done()).exitCode).toBe(0);
  expect((await team.ok(['runs', 'list'])).runs).toHaveLength(2);
});
