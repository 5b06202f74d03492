import { existsSync } from 'node:fs';
import path from 'node:path';
import { openDatabase, readEvents, resolveHome } from '@farero/store';
import { expect, onTestFinished, test } from 'vitest';
import { watch } from '../support/farero.ts';
import { openShell, smallDisk, testInNamespace } from '../scenarios/support/namespace.ts';
import { collect, createTeam, PANEL } from '../scenarios/support/team.ts';

const CALLS = 5;

test('twenty runs start at once on a new home, and neither they nor a follower lose an event', async () => {
  const team = await createTeam({ roles: { lead: { ...PANEL.lead, readOnly: true } }, repository: false });
  expect(existsSync(path.join(team.home, 'farero.db'))).toBe(false);
  const runs = Array.from({ length: 20 }, () => team.start());
  const arrivals = runs.map((run) => run.working('lead'));

  await Promise.race(arrivals);
  const follower = team.run(['--json', 'runs', 'events', 'last', '--follow']);
  const [leads] = await Promise.all([Promise.all(arrivals), watch(follower.stdout)(/run\.started/)]);
  await Promise.all(
    leads.map(async (lead) => {
      for (let result = 1; result <= CALLS; result++)
        await lead.call('submit_result', { outcome: 'success', result });
      await lead.end('Done.');
    }),
  );
  const ended = await Promise.all(runs.map((run) => run.done()));
  expect(ended.map(({ exitCode, receipt }) => [exitCode, receipt.error, receipt.run?.result])).toEqual(
    Array(20).fill([0, undefined, CALLS]),
  );

  // In this process, which spares twenty more.
  const database = openDatabase(resolveHome(team.env));
  onTestFinished(() => database.close());
  const ids = new Set(ended.map(({ receipt }) => receipt.run.id));
  const journals = [...ids].map((id) => readEvents(database, id));
  const types = [
    ...[
      'run.started',
      'task.created',
      'task.started',
      'attempt.started',
      'turn.started',
      'attempt.connected',
    ],
    ...Array(CALLS).fill('result.submitted'),
    ...['turn.ended', 'task.completed', 'run.ending', 'run.completed'],
  ];
  expect(journals.map((events) => events.map(({ seq, type }) => [seq, type]))).toEqual(
    Array(20).fill(types.map((type, index) => [index + 1, type])),
  );
  const { exitCode, stdout } = await follower;
  const followed = stdout.trim().split('\n');
  expect(exitCode).toBe(0);
  expect(journals.map((events) => events.map(({ hash }) => hash))).toContainEqual(
    followed.map((line) => JSON.parse(line).hash),
  );
});

testInNamespace('a disk that fills mid-run is named, and the run resumes once there is room', async () => {
  const team = await createTeam();
  team.saveSettings({ sandbox: 'off' }, team.root);
  const { sh, start, json } = openShell(team, smallDisk(team.home, 8 * 1024 * 1024));
  await sh('cp ../settings.json "$FARERO_HOME"');
  const working = async (role) => {
    const agent = await team.stage.agent(role);
    // A resume on a full disk may get as far as starting an agent.
    if (agent.isGone) return working(role);
    return Object.assign(agent, { prompt: await agent.turn() });
  };

  const first = await start('workflows start team/go --from ../team');
  const lead = await working('lead');
  for (const role of ['reviewer', 'skeptic']) await lead.delegate(role);
  const [reviewer, skeptic] = await Promise.all([working('reviewer'), working('skeptic')]);
  await reviewer.end('Saved in time.');
  await collect(lead, 1);

  expect((await sh('cat /dev/zero 2>&1 >"$FARERO_HOME/filler"')).output).toContain('No space left');
  // Larger than whatever the reviewer's clone frees as it goes.
  await skeptic.end(`Too late. ${'x'.repeat(1_000_000)}`);
  const full = {
    exitCode: 5,
    receipt: { error: { code: 'disk-full', hint: expect.stringContaining('Free some space') } },
  };
  expect(await first.done()).toMatchObject(full);
  await Promise.all([lead.gone, skeptic.gone]);
  await sh('cat /dev/zero >>"$FARERO_HOME/filler"');
  expect(await json('runs resume last')).toMatchObject(full);

  await sh('rm "$FARERO_HOME/filler"');
  expect((await json('runs show last')).receipt.run.status).toBe('interrupted');
  const resumed = await start('runs resume last');
  const [again, second] = await Promise.all([working('lead'), working('skeptic')]);
  expect(again.prompt).toContain('Saved in time.');
  await again.end('Waiting.');
  await second.end('Saved at last.');
  await again.report('Done.');
  expect(await resumed.done()).toMatchObject({
    exitCode: 0,
    receipt: {
      run: { tasks: [{ report: 'Done.' }, { report: 'Saved in time.' }, { report: 'Saved at last.' }] },
    },
  });
  expect(team.stage.agents.filter(({ role }) => role === 'reviewer')).toHaveLength(1);
});

testInNamespace('a disk that is full when an agent is due to start does not fail its task', async () => {
  const team = await createTeam();
  team.saveSettings({ sandbox: 'off' }, team.root);
  // Uncommitted, so that it is kept. The reviewer's private clone then needs more room than is left, unlike the journal.
  team.write('large.txt', 'x'.repeat(3_000_000));
  const { sh, start } = openShell(team, smallDisk(team.home, 11 * 1024 * 1024));
  await sh('cp ../settings.json "$FARERO_HOME"; head -c 9000000 /dev/zero >"$FARERO_HOME/filler"');
  // No writer starts in a checkout that cannot be kept.
  const refused = await (await start('workflows start team/go --from ../team')).done();
  expect(refused).toMatchObject({ exitCode: 5, receipt: { error: { code: 'disk-full' } } });
  await sh('truncate -s 6000000 "$FARERO_HOME/filler"');
  const first = await start('workflows start team/go --from ../team');
  const lead = await team.stage.agent('lead');
  await lead.turn();
  await lead.delegate('reviewer');
  await lead.end('Waiting.');
  void lead.report('Gave up.');
  expect(await first.done()).toMatchObject({ exitCode: 5, receipt: { error: { code: 'disk-full' } } });

  await sh('rm "$FARERO_HOME/filler"');
  const resumed = await start('runs resume last');
  await (await team.stage.agent('reviewer')).report('Fine.');
  expect(await (await team.stage.agent('lead')).report('Done.')).toContain('Fine.');
  expect((await resumed.done()).exitCode).toBe(0);
});
