import { expect, onTestFinished, test } from 'vitest';
import { collect, createTeam, models, PANEL, SANDBOX_MODES } from '../scenarios/support/team.ts';

// Long enough for a process to start on a busy machine, which counts as silence.
const IDLE = ['--idle-timeout', '5s'];
const member = { readOnly: true, models: models('m2') };

test('silent members fail at their deadline, while a slow one, a queued one and their waiting lead live', async () => {
  const roles = { lead: PANEL.lead, mute: member, stuck: member, slow: member };
  const team = await createTeam({ roles, stage: { manner: ({ role }) => ({ mute: role === 'mute' }) } });
  const run = team.start(IDLE);
  const lead = await run.working('lead');
  for (const role of ['slow', 'slow', 'mute']) await lead.delegate(role);
  const slow = await run.working('slow');
  const thought = { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: '.' } };
  const steadily = setInterval(() => slow.update(thought), 200);
  onTestFinished(() => clearInterval(steadily));

  // One deadline after the other, so the rest have outlived theirs twice over.
  expect((await collect(lead, 1)).t4).toMatchObject({ status: 'failed', error: { kind: 'idle' } });
  await lead.delegate('stuck');
  await lead.end('Waiting.');
  const stuck = await run.working('stuck');
  expect(await lead.turn()).toMatch(/t5 .*failed.*silent for 5s/s);
  const listed = collect(lead, 3);
  await stuck.gone;

  clearInterval(steadily);
  await slow.end('Slow but sure.');
  await (await run.working('t3')).end('Worth the wait.');
  expect(await listed).toMatchObject({ t2: { report: 'Slow but sure.' }, t3: { report: 'Worth the wait.' } });
  await lead.end('Done.');
  expect(await lead.turn()).toMatch(/t4 failed.*t5 failed/s);
});

test('a root that never speaks pauses the run, which names the limit', async () => {
  const team = await createTeam({ stage: { manner: ({ task }) => ({ mute: task !== undefined }) } });
  const { exitCode, receipt } = await team.start(['--idle-timeout', '1s']).done();
  expect(exitCode).toBe(6);
  expect(receipt.run).toMatchObject({ status: 'paused', reason: { limit: 'idleTimeoutMs' } });
});

test.each(SANDBOX_MODES)(
  'an agent that finishes but will not exit, and has a child on its stdout, holds nothing up (sandbox %s)',
  async (mode) => {
    const team = await createTeam();
    const run = team.start(['--sandbox', mode]);
    const lead = await run.working('lead');
    await lead.order('ignoreSignals');
    await lead.order('spawnStray');
    const stray = await team.stage.stray();
    await lead.end('Done.');
    expect((await run.done()).receipt.run).toMatchObject({ status: 'completed', report: 'Done.' });
    await Promise.all([lead.gone, stray.gone]);
  },
);

test.each(SANDBOX_MODES)(
  'an agent that dies while its child holds stdout has crashed (sandbox %s)',
  async (mode) => {
    const team = await createTeam();
    const run = team.start(['--sandbox', mode]);
    const lead = await run.working('lead');
    await lead.order('spawnStray');
    await team.stage.stray();
    await lead.order('exit', 0);
    expect(await run.done()).toMatchObject({ exitCode: 1, receipt: { error: { code: 'crashed' } } });
  },
);

test('a report still wakes an agent whose own wait for it timed out', async () => {
  const team = await createTeam();
  const run = team.start();
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  const wait = (await lead.mcp()).callTool(
    { name: 'list_delegations', arguments: { wait: true } },
    undefined,
    { timeout: 300 },
  );
  await expect(wait).rejects.toThrow('timed out');
  // A round trip, after which the cancellation has arrived.
  await lead.call('list_roles');
  await reviewer.end('Not to be lost.');
  await reviewer.gone;
  await lead.end('Waiting.');
  expect(await lead.report('Done.')).toContain('Not to be lost.');
  expect((await run.done()).exitCode).toBe(0);
});

test('an agent that exits while it waits for a child is started again for the report', async () => {
  const team = await createTeam();
  const run = team.start();
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  await lead.end('Waiting.');
  await lead.order('exit', 0);
  await reviewer.end('Fine.');
  const again = await run.working('lead');
  expect([again.loaded, again.prompt]).toEqual([true, expect.stringContaining('Fine.')]);
  await again.end('Done.');
  expect((await run.done()).exitCode).toBe(0);
});
