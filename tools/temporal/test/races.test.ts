import { openDatabase, resolveHome } from '@farero/store';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Mirror } from '../../../packages/temporal/src/mirror/mirror.ts';
import { TASK_QUEUE } from '../../../packages/temporal/src/protocol.ts';
import { Server } from '../../../packages/temporal/src/server.ts';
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
