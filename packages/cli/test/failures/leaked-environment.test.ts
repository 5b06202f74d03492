import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createTeam, models, PANEL, SANDBOX_MODES } from '../scenarios/support/team.ts';
import { givenVariables } from '../support/variables.ts';

const env = {
  AWS_SECRET_ACCESS_KEY: 'unrelated-secret',
  CLAUDECODE: '1',
  CODEX_SANDBOX: 'seatbelt',
  MY_API_KEY: 'dummy-key-1234',
};

test.each(SANDBOX_MODES)(
  "an agent sees only the allow-list and its provider's variables (sandbox %s)",
  async (mode) => {
    const team = await createTeam();
    team.saveSettings({ providers: { stage: { ...team.stage.provider, passEnv: ['MY_API_KEY'] } } });
    const run = team.start(['--sandbox', mode], { env });
    const lead = await run.working('lead');
    const engine = ['FARERO_BASE', 'FARERO_ROLE', 'FARERO_STATE_DIR', 'FARERO_TASK', 'TMPDIR'];
    expect(givenVariables(lead.env)).toEqual([...engine, 'HOME', 'MY_API_KEY', 'PATH', 'PUPPET_PORT'].sort());
    await lead.end('Done.');
    await run.done();
  },
);

test('a key that an agent quotes in an error or a tool call is in no record', async () => {
  const team = await createTeam();
  team.saveSettings({ providers: { stage: { ...team.stage.provider, passEnv: ['MY_API_KEY'] } } });
  const run = team.start([], { env });
  const lead = await run.working('lead');
  await lead.update({
    sessionUpdate: 'tool_call',
    toolCallId: '1',
    title: 'env',
    status: 'completed',
    rawOutput: lead.env,
  });
  await lead.fail(400, `Bad key ${env.MY_API_KEY}`);
  const { stdout, stderr, receipt } = await run.done();
  expect(receipt.error.message).toContain('Bad key [MY_API_KEY]');
  const records = [await team.ok(['runs', 'events', 'last']), await team.ok(['runs', 'transcript', 'last'])];
  expect(stdout + stderr + JSON.stringify(records) + readFileSync(receipt.run.log)).not.toContain(
    env.MY_API_KEY,
  );
});

test("a start is refused before the root's first turn when a member's agent is not installed", async () => {
  const team = await createTeam({
    roles: { ...PANEL, reviewer: { ...PANEL.reviewer, models: models('far') } },
  });
  const absent = { command: ['no-such-agent'], models: [{ id: 'far' }] };
  team.saveSettings({ providers: { stage: team.stage.provider, absent } });
  const { exitCode, receipt } = await team.start().done();
  expect([exitCode, receipt.error.message]).toEqual([
    4,
    expect.stringMatching(/reviewer.*no program no-such-agent/s),
  ]);
  expect([team.stage.agents, (await team.ok(['runs', 'list'])).runs]).toEqual([[], []]);
});
