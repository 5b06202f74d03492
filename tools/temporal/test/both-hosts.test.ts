import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { collect, createTeam, models, PANEL } from '../../../packages/cli/test/scenarios/support/team.ts';
import { createMachine } from '../../../packages/cli/test/support/farero.ts';
import { createCluster } from './cluster.ts';

const roles = { ...PANEL, reviewer: { ...PANEL.reviewer, models: models('m2', 'm4') } };

async function onTemporal(options) {
  const cluster = await createCluster(options);
  await cluster.addWorker({ settings: options?.settings });
  return cluster;
}

describe.each([
  ['a local process', createTeam],
  ['Temporal', onTemporal],
])('on %s', (_, open) => {
  test('the root delegates, a member falls back, a wrong role is refused, and a check is run', async () => {
    const team = await open({ roles });
    const run = team.start(['--check', 'grep -q two app.js']);
    const lead = await run.working('lead');
    expect((await lead.call('delegate_task', { role: 'nobody', prompt: 'Go.' })).error).toContain('reviewer');
    await lead.delegate('reviewer');
    await lead.delegate('skeptic');
    await (await run.working('reviewer')).fail(429);
    await (await run.working('reviewer')).end('A defect.');
    expect((await collect(lead, 1)).t2.report).toBe('A defect.');
    await lead.end('Waiting.');
    await (await run.working('skeptic')).end('A doubt.');
    expect(await lead.report('Two findings.')).toContain('A doubt.');

    const { exitCode, receipt } = await run.done();
    expect([exitCode, receipt.run.report]).toEqual([0, 'Two findings.']);
    expect(receipt.run.tasks[1].attempts).toMatchObject([
      { model: 'm2', error: { kind: 'rate-limit' } },
      { model: 'm4', outcome: 'completed' },
    ]);
    expect((await team.ok(['runs', 'verify', 'last'])).verified).toBe(true);
  });

  test('findings are recorded, a review must come last, and a finding that stands fails the run', async () => {
    const workflows = { mine: { roles: ['lead', 'reviewer'], objective: 'Go.', reviewLast: ['reviewer'] } };
    const local = { lead: { models: models('m1') }, reviewer: { readOnly: true, models: models('m2') } };
    const team = await open({ settings: { roles: local, workflows } });
    const engine = open === onTemporal ? 'temporal' : 'local';
    const run = team.drive(['workflows', 'start', 'mine', '--engine', engine, '--fail-on', 'low']);
    const lead = await run.working('lead');
    await lead.delegate('reviewer');
    const reviewer = await run.working('reviewer');
    await reviewer.call('report_finding', {
      file: 'app.js',
      line: 2,
      severity: 'low',
      title: 'A',
      detail: 'B',
    });
    await reviewer.end('One.');
    expect((await collect(lead, 1)).t2.report).toContain('"finding":"f1"');
    await lead.call('settle_finding', { finding: 'f1', verdict: 'confirmed', reason: 'C' });
    await lead.sh('echo three >> app.js');
    await lead.end('Done.');
    expect(await lead.turn()).toContain('not reported on the files as they are now');
    await lead.delegate('reviewer');
    await (await run.working('reviewer')).end('Fine.');
    await collect(lead, 1);
    await lead.end('Done.');

    const findings = [
      { title: 'A', status: 'confirmed', reason: 'C', raisedBy: [{ role: 'reviewer', model: 'm2' }] },
    ];
    expect((await run.done()).receipt).toMatchObject({ error: { code: 'findings' }, run: { findings } });
    expect((await team.ok(['runs', 'verify', 'last'])).verified).toBe(true);
  });

  test('the run waits for a quota with no agent and goes on; a member that then fails leaves it incomplete', async () => {
    const file = path.join(createMachine().root, 'notices');
    const settings = { notify: ['sh', '-c', 'cut -c 1-20 >> "$0"', file] };
    const team = await open({ settings });
    const run = team.start(['--max-wait', '1h']);
    const lead = await run.working('lead');
    await lead.delegate('reviewer');
    await lead.end('Waiting.');
    await (await run.working('reviewer')).fail(429, { retryAfterMs: 12_000 });
    await lead.gone;

    await (await run.working('reviewer')).fail(400);
    const woken = await run.working('lead');
    await woken.end('No findings.');
    for (let round = 0; round < 3; round++) await woken.report('No findings.');
    expect(await run.done()).toMatchObject({
      exitCode: 1,
      receipt: { error: { code: 'incomplete' }, run: { report: 'No findings.' } },
    });
    await expect
      .poll(() => readFileSync(file, 'utf8').match(/waiting|paused|ended/g), { timeout: 60_000 })
      .toEqual(['waiting', 'ended']);
  });

  test('with no --max-wait, a detached run waits for a quota, and one that a script resumes pauses', async () => {
    const team = await open();
    const meetLimit = async () => {
      const lead = await team.stage.agent('lead');
      await lead.turn();
      await lead.fail(429, { retryAfterMs: 3_600_000 });
      await lead.gone;
    };
    const waitThenPause = async () => {
      await meetLimit();
      await expect.poll(team.show).toMatchObject({ status: 'waiting', reason: { code: 'quota' } });
      await team.ok(['runs', 'pause', 'last']);
      await team.json(['runs', 'wait', 'last']);
    };
    await team.start(['--detach']).done();
    await waitThenPause();

    const scripted = team.drive(['runs', 'resume', 'last']);
    await meetLimit();
    expect(await scripted.done()).toMatchObject({ exitCode: 6, receipt: { error: { code: 'no-model' } } });

    await team.json(['runs', 'resume', 'last', '--detach']);
    await waitThenPause();
  });

  test('a question frees the agents, and its answer comes with a message that was left', async () => {
    const team = await open();
    const run = team.start();
    const lead = await run.working('lead');
    await lead.call('ask_user', { question: 'Which file?' });
    await lead.end('Waiting.');
    expect(await run.done()).toMatchObject({ exitCode: 6, receipt: { run: { status: 'waiting' } } });
    await lead.gone;

    await team.ok(['runs', 'send', 'last', 'Be brief.']);
    const answered = team.drive(['runs', 'answer', 'last', 'q1', 'app.js']);
    const again = await answered.working('lead');
    expect([again.prompt.includes('app.js'), again.prompt.includes('Be brief.')]).toEqual([true, true]);
    await again.end('Done.');
    expect((await answered.done()).exitCode).toBe(0);
  });

  test('a limit pauses the run, and so does a signal; each is resumed', async () => {
    const team = await open();
    const run = team.start(['--timeout', '2s']);
    expect((await run.done()).receipt.run).toMatchObject({
      status: 'paused',
      reason: { limit: 'timeoutMs' },
    });
    for (const early of [...team.stage.agents]) await (await team.stage.agent(early.task)).gone;

    const second = team.drive(['runs', 'resume', 'last', '--timeout', '1h', '--max-tasks', '1']);
    await (
      await second.working('lead')
    )
      .call('delegate_task', { role: 'reviewer', prompt: 'Go.' })
      .catch(() => {});
    expect((await second.done()).receipt.run.reason.limit).toBe('maxTasks');

    const third = team.drive(['runs', 'resume', 'last', '--max-tasks', '2']);
    await third.working('lead');
    third.kill('SIGINT');
    expect(await third.done()).toMatchObject({ exitCode: 130, receipt: { run: { status: 'paused' } } });
    expect((await team.ok(['runs', 'cancel', 'last'])).run.status).toBe('cancelled');
  });

  test('a cancelled task and a cancelled run leave no agent', async () => {
    const team = await open();
    const run = team.start();
    const lead = await run.working('lead');
    await lead.delegate('reviewer');
    await lead.delegate('skeptic');
    const [reviewer, skeptic] = [await run.working('reviewer'), await run.working('skeptic')];
    await lead.call('cancel_task', { task: 't2' });
    await reviewer.gone;

    expect((await team.json(['runs', 'resume', 'last'])).receipt.error.code).toBe('run-owned');
    const { tasks } = (await team.ok(['runs', 'cancel', 'last'])).run;
    await Promise.all([lead.gone, skeptic.gone]);
    expect(tasks.map(({ status }) => status)).toEqual(['cancelled', 'cancelled', 'cancelled']);
    expect((await run.done()).exitCode).toBe(1);
  });
});
