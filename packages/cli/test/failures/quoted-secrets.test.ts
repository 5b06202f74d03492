import { expect, test } from 'vitest';
import { createTeam, models } from '../scenarios/support/team.ts';
import { COMMANDS, filesHolding, writeEvaluator } from '../support/commands.ts';

// Every piece of a secret that is long enough to matter holds a MARK.
const MARK = 'Zq7';
const secret = (name) => [...name].map((letter) => MARK + letter).join('') + MARK;
const env = {
  MY_API_KEY: secret('provider'),
  GH_PAT: secret('passed'),
  HTTPS_PROXY: `http://me:${secret('uproxy')}@127.0.0.1:9`,
  REGION: 'us-east-1',
};
const PACKAGE_KEY = secret('package');
const QUOTED = [...Object.values(env), PACKAGE_KEY].join(' ');
const MASKED = '[MY_API_KEY] [GH_PAT] http://[HTTPS_PROXY]@127.0.0.1:9 us-east-1 [redacted]';

/** The lead's provider has none of the variables: they are the member's. */
async function createTeamWithSecrets() {
  const roles = {
    lead: { instructions: 'Lead.', models: models('m1') },
    member: { instructions: 'Help.', models: models('far') },
  };
  const team = await createTeam({ roles, extension: COMMANDS, stage: { models: ['m1', 'far'] } });
  const { provider } = team.stage;
  const other = { ...provider, models: [{ id: 'far' }], passEnv: ['MY_API_KEY', 'GH_PAT', 'REGION'] };
  team.saveSettings({ sandbox: 'off', providers: { stage: { ...provider, models: [{ id: 'm1' }] }, other } });
  writeEvaluator(team, team.source);
  await team.ok(['plugins', 'install', team.source, '--yes']);
  await team.ok(['plugins', 'keys', 'set', 'team', 'token'], { input: PACKAGE_KEY });
  team.write('quoted', QUOTED);
  return { ...team, start: (args) => team.drive(['workflows', 'start', 'team/go', ...args], { env }) };
}

async function expectNoSecret(team, { stdout, stderr }) {
  expect(stdout + stderr).not.toContain(MARK);
  const exported = await team.run(['runs', 'export', 'last', '--format', 'json', '--transcripts']);
  expect(exported.stdout).toContain('[MY_API_KEY]');
  expect(exported.stdout).not.toContain(MARK);
  expect(filesHolding(team.home, `${MARK}p${MARK}`)).toEqual([expect.stringMatching(/^keys\/.*token$/)]);
  await team.ok(['runs', 'verify', 'last']);
}

test("an objective, a brief, a report, a result and a command's or check's output hold no known secret", async () => {
  const team = await createTeamWithSecrets();
  const run = team.start(['--objective', QUOTED, '--check', 'cat quoted; test -f fixed']);
  const lead = await run.working('lead');
  expect(lead.prompt).toContain(MASKED);
  await lead.delegate('member', QUOTED);
  const member = await run.working('member');
  expect(member.prompt).toContain(MASKED);
  await member.end(QUOTED);
  await lead.call('list_delegations', { wait: true });

  const { handle } = await lead.call('plugin_guide', { plugin: 'team' });
  const input = { code: `console.log(fs.readFileSync('quoted', 'utf8'))` };
  const { ticket } = await lead.call('plugin_prepare', { handle, command: 'look', input });
  expect((await lead.call('plugin_run', { ticket })).stdout).toBe(`${MASKED}\n`);
  await lead.call('submit_result', { outcome: 'success', result: { found: [QUOTED] } });
  await lead.end('Done.');
  expect(await lead.turn()).toContain(MASKED);
  await lead.sh('touch fixed');
  await lead.end(QUOTED);

  const done = await run.done();
  expect(done.receipt.run).toMatchObject({ report: MASKED, result: { found: [MASKED] } });
  await expectNoSecret(team, done);
});

test("a question, a request for permission and a person's message hold no known secret", async () => {
  const team = await createTeamWithSecrets();
  const run = team.start([]);
  const lead = await run.working('lead');
  await lead.askPermission({ kind: 'execute', title: QUOTED, rawInput: { command: QUOTED } });
  await lead.call('ask_user', { question: QUOTED });
  await lead.end('Waiting.');
  const done = await run.done();
  expect(done.receipt.run.questions.map(({ text }) => text.includes(MASKED))).toEqual([true, true]);
  await team.ok(['runs', 'send', 'last', QUOTED], { env });
  await expectNoSecret(team, done);
});

test("a secret that a cut divides is masked in a tool call, a check's output and an error", async () => {
  const team = await createTeamWithSecrets();
  const cutAt = (size) => '.'.repeat(size - 10) + env.MY_API_KEY;
  team.write('long', env.MY_API_KEY + '.'.repeat(16_000 - 10));
  const run = team.start(['--check', 'cat long; false']);
  const lead = await run.working('lead');
  const call = { toolCallId: '1', title: 'env', status: 'completed', rawOutput: cutAt(4000) };
  await lead.update({ sessionUpdate: 'tool_call', ...call });
  await lead.end('Done.');
  expect(await lead.turn()).toContain('…[MY_API_KEY]...');
  await lead.fail(400, cutAt(1000));
  const done = await run.done();
  expect(done.receipt.error.message).toContain('...[MY_API_KEY]…');
  await expectNoSecret(team, done);
});
