import { existsSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { openFarero } from '@farero/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { COMMANDS, filesHolding, KEY, openLeash, writeEvaluator } from '../support/commands.ts';
import { createTeam, models, PANEL, SANDBOX_MODES } from './support/team.ts';

async function teamWithCommands(roles = PANEL) {
  const team = await createTeam({ roles, extension: COMMANDS });
  writeEvaluator(team, team.source);
  await team.ok(['plugins', 'install', team.source, '--yes']);
  return team;
}

async function prepare(agent, command, code, more = {}) {
  const { handle } = await agent.call('plugin_guide', { plugin: 'team' });
  return agent.call('plugin_prepare', { handle, command, input: { code }, ...more });
}

async function execute(agent, command, code) {
  return agent.call('plugin_run', { ticket: (await prepare(agent, command, code)).ticket });
}

test("a ticket runs once, for its own task, with the run's revision and configuration", async () => {
  const team = await teamWithCommands();
  const run = team.drive(['workflows', 'start', 'team/go']);
  const lead = await run.working('lead');
  team.write(path.join(team.source, 'evaluate.cjs'), `console.log('a later revision')`);
  await team.ok(['plugins', 'update', 'team', '--yes']);
  await team.ok(['plugins', 'config', 'team', '--set', 'depth=9']);

  const code = `fs.appendFileSync('runs', 'x'); console.log(fs.readFileSync('runs', 'utf8'), process.argv[3])`;
  const { ticket } = await prepare(lead, 'edit', code);
  expect(await lead.call('plugin_status', { ticket })).toMatchObject({ status: 'prepared' });
  const once = { ticket, status: 'completed', exitCode: 0, stdout: 'x 2\n', stderr: '' };
  expect(await Promise.all([1, 2].map(() => lead.call('plugin_run', { ticket })))).toEqual([once, once]);
  expect(await execute(lead, 'edit', code)).toEqual(once);
  const again = await prepare(lead, 'edit', code, { intent: 'new' });
  expect((await lead.call('plugin_run', { ticket: again.ticket })).stdout).toBe('xx 2\n');

  expect((await prepare(lead, 'edit', 7)).error).toContain('code cannot be 7');
  expect((await prepare(lead, 'edit', '', { handle: 'team' })).error).toContain(
    'The handle of team is team@sha256:',
  );
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  for (const tool of ['plugin_run', 'plugin_status']) {
    expect((await reviewer.call(tool, { ticket })).error).toContain('not a ticket of yours');
  }
});

test.each(SANDBOX_MODES)('a read-only role cannot write through a command (--sandbox %s)', async (mode) => {
  const team = await teamWithCommands();
  const run = team.start(['--sandbox', mode]);
  await (await run.working('lead')).delegate('reviewer');
  const reviewer = await run.working('reviewer');

  const { commands } = await reviewer.call('plugin_guide', { plugin: 'team' });
  expect(commands.slice(0, 2).map(({ status }) => status)).toEqual(['unavailable', 'available']);
  expect((await prepare(reviewer, 'edit', '')).error).toContain('a read-only role cannot run it');
  const result = await execute(
    reviewer,
    'look',
    `console.log(process.cwd()); fs.writeFileSync('planted', '')`,
  );
  expect(result).toMatchObject({
    stdout: `${reviewer.cwd}\n`,
    status: mode === 'off' ? 'completed' : 'failed',
  });
  expect(await team.git('status', '--porcelain')).toBe('');
});

test("a concurrent writer's command works in its private clone", async () => {
  const team = await teamWithCommands({
    lead: PANEL.lead,
    writer: { concurrent: true, models: models('m2') },
  });
  const run = team.start();
  await (await run.working('lead')).delegate('writer');
  const writer = await run.working('writer');
  await execute(writer, 'edit', `fs.writeFileSync('made', '')`);
  expect([writer.cwd, team.work].map((folder) => existsSync(path.join(folder, 'made')))).toEqual([
    true,
    false,
  ]);
});

test('a long command outlives its tool call, and ends with its task', async () => {
  const [team, leash] = [await teamWithCommands(), await openLeash()];
  const run = team.start();
  const lead = await run.working('lead');
  const task = await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  const { ticket } = await prepare(reviewer, 'look', leash.code);
  const impatience = new AbortController();
  const client = await reviewer.mcp();
  const abandoned = client.callTool({ name: 'plugin_run', arguments: { ticket } }, undefined, impatience);
  const command = await leash.next();
  impatience.abort();
  await expect(abandoned).rejects.toThrow();
  expect((await reviewer.call('plugin_status', { ticket })).status).toBe('running');

  await lead.call('cancel_task', { task });
  await command.gone;
});

test('a command cut off by a crash is uncertain and never runs again; one cut by a pause is cancelled', async () => {
  const [team, leash] = [await teamWithCommands(), await openLeash()];
  let run = team.start();
  let lead = await run.working('lead');
  for (const [signal, status] of [
    ['SIGKILL', 'uncertain'],
    ['SIGINT', 'cancelled'],
  ]) {
    const code = `${leash.code} // ${signal}`;
    void execute(lead, 'edit', code).catch(() => {});
    const command = await leash.next();
    run.kill(signal);
    await Promise.all([run.ended, command.gone]);

    run = team.drive(['runs', 'resume', 'last']);
    lead = await run.working('lead');
    expect(await execute(lead, 'edit', code)).toMatchObject({ status, exitCode: null });
  }
  expect(leash.count()).toBe(2);
});

test('a role is unavailable, in listings and plans alike, until its command is; its key stays out of the run', async () => {
  const lead = { ...PANEL.lead, requires: { commands: ['keyed', 'edit'] } };
  const team = await teamWithCommands({ lead });
  const { exitCode, receipt } = await team.json(['workflows', 'plan', 'team/go']);
  expect([exitCode, receipt.error.message]).toEqual([
    4,
    expect.stringContaining('farero plugins keys set team token'),
  ]);
  const unavailable = { reason: receipt.error.message };
  expect((await team.ok(['workflows', 'list'])).workflows[0]).toMatchObject(unavailable);
  expect((await team.ok(['roles', 'list'])).roles[0]).toMatchObject(unavailable);

  await team.ok(['plugins', 'keys', 'set', 'team', 'token'], { input: KEY });
  expect((await team.ok(['workflows', 'list'])).workflows[0].status).toBe('available');
  expect((await team.json(['workflows', 'plan', 'team/go', '--read-only'])).receipt.error.message).toContain(
    'the command edit',
  );

  const run = team.start();
  const agent = await run.working('lead');
  const { stdout } = await execute(agent, 'keyed', `console.log(fs.readFileSync(0, 'utf8'))`);
  expect(stdout).toBe('{"version":1,"credentials":{"token":"[redacted]"}}\n');
  await agent.end(stdout);
  const done = await run.done();
  expect(done.exitCode).toBe(0);
  expect(JSON.stringify([done.stdout, done.stderr, agent.env, agent.received])).not.toContain('MARKED');
  expect(filesHolding(team.home, 'MARKED')).toEqual(['keys/team/token']);

  const farero = openFarero({ home: team.home });
  onTestFinished(() => farero.close());
  for (const format of ['markdown', 'json', 'html']) {
    const exported = await text(farero.runs.export('last', { format, transcripts: true }));
    expect(exported).toContain('redacted');
    expect(exported).not.toContain('MARKED');
    if (format === 'json')
      expect(JSON.parse(exported).commands).toMatchObject([{ command: 'keyed', stdout }]);
  }
});
