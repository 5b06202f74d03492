import { expect, test } from 'vitest';
import { createTeam, PANEL } from '../scenarios/support/team.ts';

async function stopInWork(agent, text = "I'll start by looking at the diff.") {
  await agent.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  await agent.update({
    sessionUpdate: 'tool_call',
    toolCallId: '1',
    title: 'git diff',
    kind: 'execute',
    status: 'completed',
  });
  await agent.end();
}

const FAULTS = [
  ['exits 0 with nothing', 'crashed', (agent) => agent.order('exit', 0)],
  [
    'sends half a line',
    'crashed',
    (agent) => agent.order('write', '{"jsonrpc":"2.0","id":').then(() => agent.order('exit', 0)),
  ],
  ['ends its turn empty', 'empty-report', (agent) => agent.end().then(() => agent.report())],
  [
    'ends its turn with white space',
    'empty-report',
    (agent) => agent.end(' \n').then(() => agent.report(' ')),
  ],
  [
    'stops in its work, also when asked for its report',
    'empty-report',
    (agent) =>
      stopInWork(agent)
        .then(() => agent.turn())
        .then(() => stopInWork(agent)),
  ],
  [
    'stops in its work, and says nothing when asked',
    'empty-report',
    (agent) => stopInWork(agent).then(() => agent.report()),
  ],
  ['runs out of tokens', 'cut-off', (agent) => agent.end('Half a rep', { stopReason: 'max_tokens' })],
];

test.each(FAULTS)(
  'a root that %s fails the run, in exit code, receipt and store alike',
  async (_, kind, misbehave) => {
    const team = await createTeam({ repository: false });
    const run = team.start();
    await misbehave(await run.working('lead'));
    const { exitCode, receipt } = await run.done();
    expect(exitCode).toBe(1);
    expect(receipt).toMatchObject({ ok: false, status: 'failed', error: { code: kind } });
    expect(receipt.run).toMatchObject({
      status: 'failed',
      tasks: [{ status: 'failed', attempts: [{ outcome: 'failed', error: { kind } }] }],
    });
    expect(receipt.run.report).toBeUndefined();
    expect(await team.show()).toEqual(receipt.run);
  },
);

test('members that fail in these ways are reported to the lead as failures, which it cannot waive', async () => {
  const team = await createTeam({ repository: false });
  const run = team.start();
  const lead = await run.working('lead');
  for (const [, , misbehave] of FAULTS) {
    const task = await lead.delegate('reviewer');
    await lead.end('Waiting.');
    await misbehave(await run.working(task));
    expect(await lead.turn()).toMatch(new RegExp(`${task} .*: failed\n\nThe task failed`));
  }
  await lead.call('submit_result', { outcome: 'success', alone: 'They all failed.' });
  await lead.end('No findings.');
  for (let round = 0; round < 3; round++) await lead.report();
  const { exitCode, receipt } = await run.done();
  const { tasks, report } = receipt.run;
  expect([exitCode, receipt.error.code, report]).toEqual([1, 'incomplete', 'No findings.']);
  expect(tasks.slice(1).map((task) => task.error.kind)).toEqual(FAULTS.map(([, kind]) => kind));
});

test('a program that is no agent at all fails the run', async () => {
  const team = await createTeam({ repository: false });
  team.saveSettings({ providers: { stage: { ...team.stage.provider, command: ['true'] } } });
  expect(await team.start().done()).toMatchObject({
    exitCode: 1,
    receipt: { error: { code: 'crashed' }, run: { status: 'failed' } },
  });
});

test("the root's verdict fails the run with its own code, and a submitted result stands in for a report", async () => {
  const team = await createTeam({ repository: false });
  const run = team.start();
  const lead = await run.working('lead');
  await lead.call('submit_result', { outcome: 'failure', result: { defects: 2 } });
  await lead.end();
  expect(await run.done()).toMatchObject({
    exitCode: 1,
    receipt: { error: { code: 'verdict' }, run: { result: { defects: 2 } } },
  });
});

const REVIEW = 'A finding, with its file and line. '.repeat(20).trim();

test.each([
  { before: "I'll start by looking at the diff.", after: 'No findings.', report: 'No findings.' },
  { before: REVIEW, after: 'Done.', report: `${REVIEW}\n\nDone.` },
])(
  'a turn that stops on a tool call is asked for its report, and then says $after',
  async ({ before, after, report }) => {
    const team = await createTeam({ repository: false, roles: { lead: PANEL.lead } });
    const run = team.start();
    const lead = await run.working('lead');
    await stopInWork(lead, before);
    expect(await lead.report(after)).toContain('ended without a report');
    expect((await run.done()).receipt.run).toMatchObject({ status: 'completed', report });
  },
);
