import { openDatabase, resolveHome } from '@farero/store';
import { expect, onTestFinished, test, vi } from 'vitest';
import { models } from '../../../packages/cli/test/scenarios/support/team.ts';
import { Mirror } from '../../../packages/temporal/src/mirror/mirror.ts';
import { TASK_QUEUE } from '../../../packages/temporal/src/protocol.ts';
import { Server } from '../../../packages/temporal/src/server.ts';
import { listen } from '../../testing/listen.ts';
import { createCluster } from './cluster.ts';

test('a request to host that comes late leaves the run alone, and an abort that comes early is heard', async () => {
  const cluster = await createCluster({ serverSettings: ['activity.enableStandalone=true'] });
  await cluster.addWorker();
  const run = cluster.start();
  const lead = await run.working('lead');
  const { id } = (await cluster.ok(['runs', 'show', 'last'])).run;

  for (const name of ['HOME', 'TEMPORAL_ADDRESS']) vi.stubEnv(name, cluster.env[name]);
  const home = resolveHome(cluster.env);
  const [server, database] = [await Server.connect(home), openDatabase(home)];
  onTestFinished(() => (database.close(), server.client.connection.close()));

  const mirror = await Mirror.open(server, database, id);
  await expect(mirror.read(AbortSignal.abort('Early.'))).rejects.toBe('Early.');

  await server.client.activity.execute('host', {
    id: 'late',
    taskQueue: TASK_QUEUE,
    args: [{ run: id, stint: 0 }],
    startToCloseTimeout: '1m',
    retry: { maximumAttempts: 1 },
  });
  await lead.delegate('reviewer');
  await lead.end('Waiting.');
  await (await run.working('reviewer')).end('Reviewed.');
  await lead.report('Done.');
  const { tasks } = (await run.done()).receipt.run;
  expect(tasks.map(({ status, attempts }) => [status, attempts.length])).toEqual([
    ['completed', 1],
    ['completed', 1],
  ]);
});

test('a worker that is stopped pushes its work, however slowly a task ends', async () => {
  const roles = { lead: { models: models('m1') }, helper: { concurrent: true, models: models('m2') } };
  const cluster = await createCluster({ roles });
  const { url, requests } = await listen(() => {});
  const worker = await cluster.addWorker({ settings: { hosts: [new URL(url).host] } });
  const stubborn = `process.on("SIGTERM", () => {}); fetch("${url}")`;
  const setup = `test ! -e slow || exec '${process.execPath}' -e '${stubborn}'`;
  const { id } = (await cluster.start(['--detach', '--setup', setup]).done()).receipt.run;

  const lead = await cluster.working('lead');
  // A second worker runs the workflow while the first shuts down.
  await cluster.addWorker();
  await lead.sh('touch slow');
  await lead.delegate('helper');
  await vi.waitUntil(() => requests.length > 0, 60_000);
  await lead.sh('echo three >> app.js');
  expect((await worker.end('SIGTERM')).stderr).toContain(`Run ${id} has left`);
  expect(await cluster.remote('show', `farero/${id}:app.js`)).toBe('one\ntwo\nthree\n');
});
