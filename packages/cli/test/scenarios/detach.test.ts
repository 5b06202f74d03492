import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, onTestFinished, test } from 'vitest';
import { createTeam, models } from './support/team.ts';

async function createDetachedTeam(options) {
  const team = await createTeam(options);
  // Registered last, so it runs before the files go.
  onTestFinished(() => team.run(['runs', 'cancel', 'last']));
  return team;
}

test('a detached run outlives its command, through a question, a pause and a follow-up', async () => {
  const team = await createDetachedTeam();
  team.write('CLAUDE.md', '@~/notes.md');
  expect(await team.start(['--detach']).done()).toMatchObject({
    exitCode: 6,
    stderr: expect.stringContaining('not given @~/notes.md'),
    receipt: { run: { status: 'running' } },
  });
  const lead = await team.stage.agent('lead');
  await lead.turn();
  await lead.call('ask_user', { question: 'Which?' });
  await lead.end('Asked.');
  expect((await team.json(['runs', 'wait', 'last'])).receipt.run.status).toBe('waiting');

  expect((await team.json(['runs', 'answer', 'last', 'q1', 'The first.', '--detach'])).exitCode).toBe(6);
  expect(await (await team.stage.agent('lead')).turn()).toContain('The first.');
  expect((await team.json(['runs', 'resume', 'last', '--detach'])).receipt.error.code).toBe('run-owned');
  await team.ok(['runs', 'pause', 'last']);
  expect(
    (await team.json(['runs', 'resume', 'last', '--detach', '--max-tasks', '9'])).receipt.run.limits.maxTasks,
  ).toBe(9);
  await (await team.stage.agent('lead')).report('Done.');
  expect((await team.ok(['runs', 'wait', 'last'])).run.report).toBe('Done.');

  expect((await team.json(['runs', 'continue', 'last', 'More.', '--detach'])).exitCode).toBe(6);
  await (await team.stage.agent('lead')).report('More done.');
  expect((await team.ok(['runs', 'wait', 'last'])).run.report).toBe('More done.');
});

test('SIGTERM pauses a detached run, also once the file lock of a login renewal has added its handlers', async () => {
  const team = await createDetachedTeam();
  const library = createRequire(import.meta.url).resolve('proper-lockfile');
  const pidFile = team.write('../owner.pid', '');
  const preload = team.write(
    '../lock.cjs',
    `if (process.send) process.once('message', () => {
      require(${JSON.stringify(library)});
      require('fs').writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));
      process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(pidFile)}, 'exited'));
    });`,
  );
  await team.start(['--detach'], { env: { NODE_OPTIONS: `--require ${preload}` } }).done();
  await (await team.stage.agent('lead')).turn();
  const owner = Number(readFileSync(pidFile, 'utf8'));
  expect(owner).toBeGreaterThan(1);
  process.kill(owner, 'SIGTERM');
  expect((await team.json(['runs', 'wait', 'last'])).receipt.run).toMatchObject({
    status: 'paused',
    reason: { signal: 'SIGTERM' },
  });
  // A process that a signal kills has no exit event.
  await expect.poll(() => readFileSync(pidFile, 'utf8'), { timeout: 10_000 }).toBe('exited');
});

test('a detached start whose owner cannot start fails, and leaves no run', async () => {
  const team = await createDetachedTeam();
  const preload = team.write('../fail.cjs', "if (process.send) throw new Error('out of luck');");
  const { exitCode, receipt } = await team
    .start(['--detach'], { env: { NODE_OPTIONS: `--require ${preload}` } })
    .done();
  expect([exitCode, receipt.error]).toMatchObject([
    1,
    { code: 'owner-failed', message: expect.stringContaining('out of luck') },
  ]);
  expect((await team.ok(['runs', 'list'])).runs).toEqual([]);
});

test("the owner's refusal is the command's", async () => {
  const team = await createDetachedTeam({
    roles: { lead: { models: models('m1') }, builder: { models: models('m2') } },
  });
  await team.start(['--detach']).done();
  expect(await team.start(['--detach']).done()).toMatchObject({
    exitCode: 4,
    receipt: { error: { code: 'checkout-busy' } },
  });
  expect((await team.ok(['runs', 'list'])).runs).toHaveLength(1);
});
