import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { collect, models } from '../../../packages/cli/test/scenarios/support/team.ts';
import { createCluster } from './cluster.ts';

const roles = {
  lead: { models: models('m1') },
  builder: { models: models('m2') },
  helper: { concurrent: true, models: models('m3') },
};

test('a killed worker, a restarted server and a stopped worker lose and repeat no finished task', async () => {
  const cluster = await createCluster({ roles });
  const first = await cluster.addWorker();
  const { id } = (await cluster.start(['--detach']).done()).receipt.run;
  async function build(lead, role, task, command) {
    await lead.delegate(role, command);
    const member = await cluster.working(task);
    await member.sh(command);
    await member.end(`Did ${task}.`);
    return (await collect(lead, 1))[task];
  }

  let lead = await cluster.working('lead');
  await build(lead, 'builder', 't2', 'echo three >> app.js');
  const { changes } = await build(lead, 'helper', 't3', 'echo aside > aside.txt');
  expect(await cluster.remote('show', `farero/${id}:app.js`)).toBe('one\ntwo\nthree\n');
  await lead.delegate('builder', 'The cut one.');
  await (await cluster.working('t4')).sh('echo half >> app.js');

  await first.end('SIGKILL');
  const second = await cluster.addWorker();
  lead = await cluster.working('lead');
  expect(lead.prompt).toMatch(/Did t2[^]*Did t3/);
  expect((await lead.sh(changes.apply)).ok).toBe(true);
  const cut = await cluster.working('t4');
  await cut.sh('echo four >> app.js');

  await cluster.restartServer();
  await cut.end('Did t4.');
  while (!(await collect(lead, 1)).t4);
  await lead.sh('echo five >> app.js');

  expect((await second.end('SIGTERM')).exitCode).toBe(0);
  await cluster.addWorker();
  await (await cluster.working('lead')).end('Built.');

  const { run } = await cluster.ok(['runs', 'wait', id]);
  expect(run.tasks.map(({ report }) => report)).toEqual(['Built.', 'Did t2.', 'Did t3.', 'Did t4.']);
  expect(cluster.stage.agents.map(({ task }) => task).sort()).toEqual([
    't1',
    't1',
    't1',
    't2',
    't3',
    't4',
    't4',
  ]);
  expect(run.changes.files).toEqual(['app.js', 'aside.txt']);
  expect((await cluster.json(['runs', 'apply', run.id])).receipt.error.code).toBe('work-missing');
  for (const fetch of run.summary.flatMap((line) => /Fetch it: (.*)/.exec(line)?.[1] ?? []))
    await cluster.launch('sh', ['-c', fetch]);
  await cluster.ok(['runs', 'apply', run.id]);
  expect(readFileSync(path.join(cluster.work, 'app.js'), 'utf8')).toBe('one\ntwo\nthree\nfour\nfive\n');
});

test('a push that the remote refuses pauses the run, and a worker that has lost the run pushes nothing', async () => {
  const cluster = await createCluster({ roles });
  const fifo = path.join(cluster.root, 'gate');
  await cluster.launch('mkfifo', [fifo]);
  const worker = await cluster.addWorker({ settings: { readable: [fifo] } });
  // It fails if two tasks that come to a worker together both set up the run's clone.
  const run = cluster.start(['--setup', 'mkdir made']);
  const lead = await run.working('lead');
  await cluster.remote('branch', 'farero', 'main');
  await lead.sh('echo three >> app.js');
  await lead.end('Built.');
  const paused = (await run.done()).receipt.run;
  expect(paused).toMatchObject({
    status: 'paused',
    reason: { code: 'worker-failed', message: expect.stringContaining('git push failed') },
  });

  await cluster.remote('branch', '-D', 'farero');
  const resumed = cluster.drive(['runs', 'resume', paused.id]);
  const again = await resumed.working('lead');
  await again.delegate('helper');
  const helper = await resumed.working('helper');
  await helper.sh('echo aside > aside.txt');
  await cluster.remote('branch', `farero/${paused.id}-t2`, 'main');
  await helper.end('Helped.');
  expect((await resumed.done()).receipt.run.reason.code).toBe('worker-failed');
  await cluster.remote('branch', '-D', `farero/${paused.id}-t2`);

  const misled = cluster.drive(['runs', 'resume', paused.id]);
  await Promise.all([misled.working('lead'), misled.working('helper')]);
  const impossible = {
    id: 'a',
    stint: 3,
    input: { type: 'record', event: { type: 'task.started', task: 't9' } },
  };
  await cluster.temporal(
    `workflow signal --workflow-id farero-${paused.id} --name message --input ${JSON.stringify(impossible)}`,
  );
  expect((await misled.done()).receipt.run.reason.message).toContain('t9, which is not live');

  const last = cluster.drive(['runs', 'resume', paused.id]);
  const late = await last.working('lead');
  await late.sh('echo late >> app.js');
  const endTurn = await late.prepareEnd('Built.', fifo);
  worker.end('SIGSTOP');
  await endTurn();
  await cluster.temporal(`workflow terminate --workflow-id farero-${paused.id}`);
  const ended = (await last.done()).receipt.run;
  worker.end('SIGCONT');
  expect(ended).toMatchObject({ status: 'cancelled', reason: { code: 'workflow-closed' } });
  await late.gone;
  await worker.end('SIGTERM');
  expect(await cluster.remote('branch', '--list', 'farero/*')).toBe('');
});
