import { expect, test } from 'vitest';
import { filesHolding } from '../../../packages/cli/test/support/commands.ts';
import { createCluster } from './cluster.ts';

const KEY = 'dummy-worker-key-1234';

test("a key that only the worker has is masked before a report reaches Temporal's history", async () => {
  const team = await createCluster();
  const { provider } = team.stage;
  const stage = { ...provider, env: { ...provider.env, MY_API_KEY: KEY } };
  const worker = await team.addWorker({ settings: { providers: { stage } } });
  const run = team.start();
  const lead = await run.working('lead');
  await lead.end(`It is ${lead.env.MY_API_KEY}.`);
  expect((await run.done()).receipt.run.report).toBe('It is [MY_API_KEY].');
  expect(filesHolding(worker.home, KEY)).toEqual(['settings.json']);
  expect((await team.ok(['runs', 'verify', 'last'])).verified).toBe(true);
});
