import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createTeam } from '../scenarios/support/team.ts';
import { onTerminal, terminalTest } from '../support/terminal.ts';

const HOUR = 3_600_000;

/** A team whose `notify` writes down its arguments and its input. */
async function createNotifyingTeam({ repository = false } = {}) {
  const team = await createTeam({ repository });
  const file = team.write('../notices', '');
  team.saveSettings({ notify: ['sh', '-c', 'printf "%s %s\\n" "$#" "$(cat)" >> "$0"', file] });
  const notices = () =>
    readFileSync(file, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => ({ moreArguments: line[0], ...JSON.parse(line.slice(2)) }));
  return { ...team, notices, events: () => notices().map(({ event }) => event) };
}

/** The lead polls for its reviewer, which meets a limit. */
async function meetLimit(run, retryAfterMs) {
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  lead.call('list_delegations', { wait: true }).catch(() => {});
  const reviewer = await run.working('reviewer');
  await reviewer.fail(429, { retryAfterMs });
  return [lead, reviewer];
}

async function finishReview(run) {
  const [lead, reviewer] = [await run.working('lead'), await run.working('reviewer')];
  await lead.end('Waiting.');
  await reviewer.end('A defect: $(touch pwned)');
  await lead.report('One finding.');
  return run.done();
}

test('a wait for a quota has no agent, outlasts a kill, can be paused, and is notified once', async () => {
  const team = await createNotifyingTeam();
  const first = team.start(['--max-wait', '6h']);
  const agents = await meetLimit(first, 5 * HOUR);
  await expect.poll(team.events).toEqual(['waiting']);
  await Promise.all(agents.map(({ gone }) => gone));
  const { run } = team.notices()[0];
  expect(run).toMatchObject({ status: 'waiting', reason: { code: 'quota' } });
  expect(run.tasks.map(({ status }) => status)).toEqual(['waiting', 'waiting']);

  first.kill('SIGKILL');
  await first.ended;
  const listed = async (status) => (await team.ok(['runs', 'list', '--status', status])).runs.length;
  expect([await listed('interrupted'), await listed('waiting')]).toEqual([1, 0]);
  expect((await team.ok(['runs', 'stats'])).stats.total.outcomes).toEqual({ interrupted: 1 });
  const second = team.drive(['runs', 'resume', 'last']);
  await expect.poll(() => team.show()).toMatchObject({ status: 'waiting', reason: run.reason });
  await team.ok(['runs', 'pause', 'last']);
  await second.ended;
  expect(team.stage.agents).toHaveLength(2);

  const { exitCode, receipt } = await finishReview(team.drive(['runs', 'resume', 'last']));
  expect([exitCode, team.events()]).toEqual([0, ['waiting', 'paused', 'ended']]);
  expect(team.notices().at(-1)).toEqual({ moreArguments: '0', event: 'ended', run: receipt.run });
  expect((await team.ok(['runs', 'verify', 'last'])).verified).toBe(true);
});

test('in a script the run pauses at once, and says how to wait; detached, it waits', async () => {
  const team = await createNotifyingTeam();
  onTestFinished(() => team.run(['runs', 'cancel', 'last']));
  const first = team.start();
  await meetLimit(first, 5 * HOUR);
  const { exitCode, receipt } = await first.done();
  expect([exitCode, receipt.error.code]).toEqual([6, 'no-model']);
  expect(receipt.error.hint).toContain('--max-wait 6h');

  await team.json(['runs', 'resume', 'last', '--detach']);
  const [lead, reviewer] = [await team.stage.agent('lead'), await team.stage.agent('reviewer')];
  await lead.report('Waiting.');
  await reviewer.turn();
  await reviewer.fail(429, { retryAfterMs: 5 * HOUR });
  await expect.poll(team.events).toEqual(['paused', 'waiting']);
});

test.each([
  ['resume', 'last'],
  ['rerun', 'last'],
  ['continue', 'last', 'Go on'],
])('runs %s in a script does not wait because the run was once detached', async (...args) => {
  const team = await createNotifyingTeam();
  onTestFinished(() => team.run(['runs', 'cancel', 'last']));
  const limit = { fail: 'rate-limit', retryAfterMs: HOUR };
  const script = team.write('../script.json', { roles: { lead: [limit, limit] } });
  await team.json(['workflows', 'start', 'team/go', '--from', team.source, '--simulate', script, '--detach']);
  await expect.poll(team.events).toEqual(['waiting']);
  await team.ok(['runs', 'pause', 'last']);
  await expect.poll(team.events).toEqual(['waiting', 'paused']);

  const { exitCode, receipt } = await team.drive(['runs', ...args]).done();
  expect([exitCode, receipt.error.code]).toEqual([6, 'no-model']);
});

test("what the person does during a wait is not the run's, and no writer goes on on their other branch", async () => {
  const team = await createNotifyingTeam({ repository: true });
  const first = team.start(['--max-wait', '6h']);
  await meetLimit(first, 5 * HOUR);
  await expect.poll(team.events).toEqual(['waiting']);
  team.write('mine.txt', 'by the person');
  team.write('lost.txt', 'by the person');
  await team.ok(['runs', 'send', 'last', 'Tidy up.']);
  const lead = await first.working('lead');
  await lead.sh('rm lost.txt');
  await lead.end('Waiting.');

  await expect.poll(team.events).toEqual(['waiting', 'waiting']);
  await team.git('switch', '-c', 'other');
  await team.ok(['runs', 'send', 'last', 'Go on.']);
  expect((await first.done()).receipt.run).toMatchObject({
    status: 'paused',
    reason: { code: 'other-branch' },
  });
  expect(team.stage.agents).toHaveLength(3);
  expect((await team.ok(['runs', 'changes', 'last'])).files).toMatchObject([
    { path: 'lost.txt', change: 'deleted' },
  ]);
});

test('a follow-up on another model still needs the member that a limit had stopped', async () => {
  const team = await createTeam({ repository: false });
  const first = team.start();
  await meetLimit(first, 5 * HOUR);
  await first.done();
  const next = team.drive(['runs', 'continue', 'last', 'Go on', '--model', 'reviewer=m4']);
  const lead = await next.working('lead');
  await lead.end('No findings.');
  expect(await lead.turn()).toContain('must report, and have not: team/reviewer');
});

terminalTest('on a terminal the run waits by default, says until when, and rings', async () => {
  const team = await createTeam({ repository: false });
  const script = team.write('../script.json', {
    roles: { lead: [{ fail: 'rate-limit', retryAfterMs: HOUR }] },
  });
  const terminal = onTerminal(team, [
    'workflows',
    'start',
    'team/go',
    '--from',
    team.source,
    '--simulate',
    script,
  ]);
  // eslint-disable-next-line no-control-regex -- the bell is what is looked for
  await terminal.sees(/Waiting for a model until \d{4}-[^]*\x07/);
  terminal.type('\x03');
  expect((await terminal.ended()).exitCode).toBe(130);
});

test.each([
  [['no-such-program'], 'ENOENT'],
  [['sh', '-c', 'echo noise; exit 3'], 'exited with 3'],
  [['a\0b'], 'null bytes'],
])('a notify of %j only warns', async (notify, cause) => {
  const team = await createTeam({ repository: false, settings: { notify } });
  const { exitCode, stderr, receipt } = await team.start(['--simulate']).done();
  expect([exitCode, stderr.includes(cause)]).toEqual([0, true]);
  expect(readFileSync(receipt.run.log, 'utf8')).toContain(cause);
});

test('a notify is not found in the checkout, and cannot be set by the project', async () => {
  const team = await createTeam({ settings: { notify: ['tell'] } });
  await team.launch('chmod', ['+x', team.write('bin/tell', '#!/bin/sh\n')]);
  const env = { PATH: `${path.join(team.work, 'bin')}:${team.env.PATH}` };
  expect((await team.start(['--simulate'], { env }).done()).stderr).toContain('ENOENT');

  team.write('farero.json', { notify: ['true'] });
  expect((await team.start(['--simulate']).done()).receipt.error.message).toContain(
    'cannot name a program to notify',
  );
});

test('a notify that names a script in the checkout is not run, since a writer could have changed it', async () => {
  const team = await createTeam();
  const script = team.write('tell.sh', `touch ${team.root}/told`);
  team.saveSettings({ notify: ['sh', script] });
  const { exitCode, stderr } = await team.start(['--simulate']).done();
  expect([exitCode, existsSync(path.join(team.root, 'told'))]).toEqual([0, false]);
  expect(stderr).toContain(`uses ${script}, which a writer could change`);
});

test.each([
  [{ maxWait: '0' }, {}, [], 0],
  [{ maxWait: '2h' }, { maxWait: '3h' }, [], 2 * HOUR],
  [{}, { maxWait: '30d' }, [], undefined],
  [{ maxWait: '2h' }, {}, ['--max-wait', '0'], 0],
])(
  'settings %j, a project %j and flags %j allow a wait of %s',
  async (limits, ofProject, flags, maxWaitMs) => {
    const team = await createTeam({ repository: false, settings: { limits } });
    team.write('farero.json', { limits: ofProject });
    const { plan } = await team.ok(['workflows', 'plan', 'team/go', '--from', team.source, ...flags]);
    expect(plan.limits.maxWaitMs).toBe(maxWaitMs);
  },
);
