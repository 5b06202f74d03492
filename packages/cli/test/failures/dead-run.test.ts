import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { watch } from '../support/farero.ts';
import { openShell, testInNamespace } from '../scenarios/support/namespace.ts';
import { createTeam } from '../scenarios/support/team.ts';

test('a killed owner leaves its run interrupted at the first look, and releases whoever follows it', async () => {
  const team = await createTeam({ repository: false });
  const run = team.start();
  await run.working('lead');
  const follower = team.run(['--json', 'runs', 'events', 'last', '--follow']);
  await watch(follower.stdout)(/attempt\.connected/);
  expect((await team.show()).status).toBe('running');

  run.kill('SIGKILL');
  await run.ended;
  const [shown, running, interrupted, waited] = await Promise.all([
    team.show(),
    team.ok(['runs', 'list', '--status', 'running']),
    team.ok(['runs', 'list', '--status', 'interrupted']),
    team.json(['runs', 'wait', 'last']),
    follower,
  ]);
  expect(shown).toMatchObject({ status: 'interrupted', tasks: [{ attempts: [{ outcome: 'interrupted' }] }] });
  expect([running.runs, interrupted.runs]).toMatchObject([[], [{ id: shown.id, status: 'interrupted' }]]);
  expect(waited).toMatchObject({ exitCode: 7, receipt: { status: 'uncertain' } });
  expect(waited.receipt.error.hint).toContain('farero runs resume');
});

// As when a container restarts: a new pid namespace hands out the same pids again.
testInNamespace("a process that has the dead owner's pid is not taken for it, nor signalled", async () => {
  const team = await createTeam({ repository: false });
  const before = openShell(team);
  const owner = await before.start('workflows start team/go --from ../team --sandbox off');
  await (await team.stage.agent('lead')).turn();
  await before.sh(`kill -KILL ${owner.pid}; wait`);

  const after = openShell(team);
  const { output: heir } = await after.sh(`'${process.execPath}' -e 'setInterval(() => {}, 1e6)' & echo $!`);
  const { run } = (await after.json('runs show last')).receipt;
  const logged = JSON.parse(readFileSync(run.log, 'utf8').split('\n')[0]);
  expect([heir, String(logged.pid)]).toEqual([owner.pid, owner.pid]);
  expect(run.status).toBe('interrupted');

  const resumed = await after.start(`runs resume ${run.id}`);
  await (await team.stage.agent('lead')).report('Done.');
  expect(await resumed.done()).toMatchObject({ exitCode: 0, receipt: { run: { report: 'Done.' } } });
  // It ends by this signal, so it had not ended by another.
  expect((await after.sh(`kill -HUP ${heir}; wait ${heir}`)).exitCode).toBe(129);
});
