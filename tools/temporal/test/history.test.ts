import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { collect } from '../../../packages/cli/test/scenarios/support/team.ts';
import { createCluster } from './cluster.ts';
import { builtWorkflow, bundleWorkflow, loadSdk } from './sdk.ts';

const HISTORIES = path.join(import.meta.dirname, 'histories');
const { Worker } = loadSdk('worker');

test('a long run continues as new under its agents, and a report past the payload limit arrives whole', async () => {
  const cluster = await createCluster({ serverSettings: ['limit.historyCount.suggestContinueAsNew=40'] });
  const unfit = await cluster.addWorker({ settings: { providers: {} } });
  const run = cluster.start();
  // Offers that a worker declines also grow the history.
  do await unfit.says(/left to other workers/);
  while (!(await cluster.temporal('workflow list')).includes('ContinuedAsNew'));
  // The first worker stays: one that stops as an offer reaches it counts as lost, which costs the lead an attempt.
  await cluster.addWorker();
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
// The third begins at a checkpoint that has no version. Those named after a commit are from that release's own worker.
test.each(readdirSync(HISTORIES))('the recorded history %s replays', expectReplay);

async function expectReplay(name) {
  const workflowBundle = await bundleWorkflow('replayed', builtWorkflow());
  const text = readFileSync(path.join(HISTORIES, name), 'utf8');
  const replay = (json) => Worker.runReplayHistory({ workflowBundle }, JSON.parse(json));

  await replay(text);
  await expect(replay(text.replace('"stopAgent"', '"runChecks"'))).rejects.toThrow(/determinis/i);
}

// With FARERO_RECORD=NAME, these save NAME.json and NAME-continued.json for the test above.
const { FARERO_RECORD } = process.env;
if (FARERO_RECORD) {
  test('a whole history is recorded', async () => {
    const [whole] = await recordHistories([]);
    await saveHistory(`${FARERO_RECORD}.json`, whole);
  });

  test('a history that begins at a checkpoint is recorded', async () => {
    const [, ...continued] = await recordHistories(['limit.historyCount.suggestContinueAsNew=40']);
    const history = continued.find((text) => text.includes('"stopAgent"'));
    await saveHistory(`${FARERO_RECORD}-continued.json`, history);
  });
}

/** Gives the history of each execution of one simulated run, oldest first. */
async function recordHistories(serverSettings) {
  const cluster = await createCluster({ serverSettings });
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

  const histories = [];
  let runId = '';
  do {
    const history = JSON.parse(
      await cluster.temporal(`workflow show --output json --workflow-id farero-${id} --run-id=${runId}`),
    );
    histories.unshift(JSON.stringify(history));
    runId = history.events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId;
  } while (runId);
  return histories;
}

async function saveHistory(name, text) {
  writeFileSync(path.join(HISTORIES, name), text.replace(/\d+@[\w.-]+/g, 'worker'), { flag: 'wx' });
  await expectReplay(name);
}
