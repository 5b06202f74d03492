import { describe, expect, test } from 'vitest';
import { createTeam, SANDBOX_MODES } from '../scenarios/support/team.ts';

/** A run whose lead and reviewer ignore signals, the reviewer with a child in a new session, beside a bystander. */
async function startStubborn(args) {
  const team = await createTeam();
  const bystander = team.launch('cat', [], { stdin: 'pipe' });
  const run = team.start(args);
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  await Promise.all([
    lead.order('ignoreSignals'),
    reviewer.order('ignoreSignals'),
    reviewer.order('spawnStray'),
  ]);
  const stray = await team.stage.stray();

  async function expectGone(...processes) {
    await Promise.all(processes.map((process) => process.gone));
    bystander.stdin.end('alive');
    expect(await bystander).toMatchObject({ exitCode: 0, stdout: 'alive' });
  }
  return { team, run, lead, reviewer, stray, expectGone };
}

describe.each(SANDBOX_MODES)('sandbox %s', (mode) => {
  test('cancel, from another process', async () => {
    const { team, run, lead, reviewer, stray, expectGone } = await startStubborn(['--sandbox', mode]);
    expect((await team.ok(['runs', 'cancel', 'last'])).run.status).toBe('cancelled');
    expect(await run.done()).toMatchObject({
      exitCode: 1,
      receipt: { run: { tasks: [{ status: 'cancelled' }, { status: 'cancelled' }] } },
    });
    await expectGone(lead, reviewer, stray);
  });

  test('the time limit', async () => {
    const { run, lead, reviewer, stray, expectGone } = await startStubborn([
      '--sandbox',
      mode,
      '--timeout',
      '8s',
    ]);
    expect(await run.done()).toMatchObject({
      exitCode: 6,
      receipt: { run: { status: 'paused', reason: { limit: 'timeoutMs' } } },
    });
    await expectGone(lead, reviewer, stray);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ])('%s', async (signal, exitCode) => {
    const { run, lead, reviewer, stray, expectGone } = await startStubborn(['--sandbox', mode]);
    run.kill(signal);
    expect(await run.done()).toMatchObject({
      exitCode,
      receipt: { run: { status: 'paused', reason: { signal } } },
    });
    await expectGone(lead, reviewer, stray);
  });

  test('SIGKILL, then resume', async () => {
    const { team, run, lead, reviewer, stray, expectGone } = await startStubborn(['--sandbox', mode]);
    run.kill('SIGKILL');
    // Without a sandbox, a child in a new session outlives a killed engine, as the docs say.
    await Promise.all([lead, reviewer, ...(mode === 'off' ? [] : [stray])].map(({ gone }) => gone));
    expect((await team.show()).status).toBe('interrupted');

    const resumed = team.drive(['runs', 'resume', 'last']);
    const [again, member] = await Promise.all([resumed.working('lead'), resumed.working('reviewer')]);
    expect([again.loaded, again.session, member.cwd]).toEqual([true, lead.session, reviewer.cwd]);
    expect(await again.delegate('reviewer')).toBe('t2');
    await again.end('Waiting.');
    await member.end('Fine.');
    expect(await again.report('Done.')).toContain('Fine.');
    const { tasks } = (await resumed.done()).receipt.run;
    expect(tasks.map((task) => task.attempts.map((attempt) => attempt.outcome))).toEqual(
      Array(2).fill(['interrupted', 'completed']),
    );
    await expectGone(again, member);
  });
});
