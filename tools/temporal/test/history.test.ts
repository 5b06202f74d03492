import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { collect } from '../../../packages/cli/test/scenarios/support/team.ts';
import { dist } from '../../paths.mjs';
import { createCluster, SDK } from './cluster.ts';

const HISTORIES = path.join(import.meta.dirname, 'histories');

const { Runtime, Worker, DefaultLogger, bundleWorkflowCode } = createRequire(`${SDK}/`)('@temporalio/worker');
Runtime.install({ logger: new DefaultLogger('ERROR'), telemetryOptions: { logging: { filter: 'ERROR' } } });

test('a long run continues as new under its agents, and a report past the payload limit arrives whole', async () => {
  const cluster = await createCluster({ serverSettings: ['limit.historyCount.suggestContinueAsNew=40'] });
  const unfit = await cluster.addWorker({ settings: { providers: {} } });
  const run = cluster.start();
  // Offers that come to nothing fill a history too.
  do await unfit.says(/left to other workers/);
  while (!(await cluster.temporal('workflow list')).includes('ContinuedAsNew'));
  await Promise.all([unfit.end('SIGTERM'), cluster.addWorker()]);
  const lead = await run.working('lead');
  const { id } = (await cluster.ok(['runs', 'show', 'last'])).run;
  const signal = (input) =>
    cluster.temporal(
      `workflow signal --workflow-id farero-${id} --name message --input ${JSON.stringify(input)}`,
    );
  const malformed = [
    null,
    { id: 'a', input: 'pause', pieces: 7 },
    { id: 'b', input: { type: 'send' }, pieces: [null] },
  ];
  await Promise.all(malformed.map(signal));
  const reports = ['First.', 'a🗼"'.repeat(700_000), 'Third.'];
  for (const report of reports) {
    await lead.delegate('reviewer');
    await (await run.working('reviewer')).end(report);
    await collect(lead, 1);
  }
  await lead.end('Done.');
  expect((await run.done()).exitCode).toBe(0);

  expect((await cluster.temporal('workflow list')).match(/ContinuedAsNew/g).length).toBeGreaterThan(2);
  const { tasks } = (await cluster.addMachine().ok(['runs', 'show', id])).run;
  expect(tasks.slice(1).every(({ report }, index) => report === reports[index])).toBe(true);
  expect(tasks.map(({ attempts }) => attempts.length)).toEqual([1, 1, 1, 1]);
});

// A run that is in flight when workers are upgraded is replayed by the new code. Never replace a released history.
// In the second, a member fails for a refused login and the run completes, which today's rules decide otherwise.
test.each(readdirSync(HISTORIES))('the recorded history %s replays', expectReplay);

async function expectReplay(name) {
  const workflowsPath = path.join(SDK, 'node_modules/.workflow-replayed.js');
  copyFileSync(path.join(dist, 'temporal-workflow.js'), workflowsPath);
  const workflowBundle = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger('ERROR') });
  const text = readFileSync(path.join(HISTORIES, name), 'utf8');
  const replay = (json) => Worker.runReplayHistory({ workflowBundle }, JSON.parse(json));

  await replay(text);
  await expect(replay(text.replace('"stopAgent"', '"runChecks"'))).rejects.toThrow(/determinis/i);
}

// With FARERO_RECORD=NAME, this saves its history for the test above.
if (process.env.FARERO_RECORD) test('a history is recorded', record);

async function record() {
  const cluster = await createCluster();
  await cluster.addWorker();
  const script = cluster.write('../script.json', {
    roles: {
      lead: [
        { call: 'delegate_task', arguments: { role: 'reviewer', prompt: 'Review.' } },
        { wait: 'reports' },
        { call: 'ask_user', arguments: { question: 'Go on?' } },
        { wait: 'prompt' },
        { say: 'Done.' },
      ],
    },
  });
  const { id } = (await cluster.start(['--simulate', script]).done()).receipt.run;
  await cluster.ok(['runs', 'answer', id, 'q1', 'Yes.']);
  const history = JSON.parse(
    await cluster.temporal(`workflow show --output json --workflow-id farero-${id}`),
  );
  const anonymous = JSON.stringify(history).replace(/\d+@[\w.-]+/g, 'worker');
  writeFileSync(path.join(HISTORIES, `${process.env.FARERO_RECORD}.json`), anonymous, { flag: 'wx' });
  await expectReplay(`${process.env.FARERO_RECORD}.json`);
}
