import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openShell, smallDisk, testInNamespace } from '../scenarios/support/namespace.ts';
import { createTeam, models } from '../scenarios/support/team.ts';

const options = { roles: { lead: { models: models('m1') } }, settings: { sandbox: 'off' } };

test('a setup command that speaks of a full disk has only failed', async () => {
  const team = await createTeam(options);
  const run = team.start(['--worktree', '--setup', 'echo No space left on device; exit 1']);
  expect(await run.done()).toMatchObject({
    exitCode: 1,
    receipt: { error: { code: 'setup-failed' }, run: { status: 'failed' } },
  });
});

testInNamespace(
  "a setup command that does fill the home folder's disk leaves the run resumable",
  async () => {
    const team = await createTeam(options);
    team.saveSettings(options.settings, team.root);
    const { sh, json } = openShell(team, smallDisk(team.home, 8 * 1024 * 1024));
    await sh('cp ../settings.json "$FARERO_HOME"');
    // It says nothing, and leaves the journal some room.
    const setup = `cat /dev/zero >filler 2>/dev/null; truncate -s -600K filler; exit 1`;
    expect(await json(`workflows start team/go --from ../team --worktree --setup '${setup}'`)).toMatchObject({
      exitCode: 5,
      receipt: {
        error: { code: 'disk-full', message: expect.stringContaining(`${team.home} is on a full disk`) },
      },
    });
    expect((await json('runs show last')).receipt.run.status).toBe('interrupted');
  },
);

testInNamespace('a repository on a full disk is named, and the work stays in its clone', async () => {
  const team = await createTeam(options);
  const repository = path.join(team.root, 'small');
  mkdirSync(repository);
  const { sh, start } = openShell(team, smallDisk(repository, 2 * 1024 * 1024));
  await sh('cp -R . ../small; cd ../small');
  const run = await start('workflows start team/go --from ../team --worktree');
  const lead = await team.stage.agent('lead');
  await lead.turn();
  await lead.sh('echo three >> app.js');
  await sh('cat /dev/zero >filler');
  await lead.end('Done.');
  const {
    status,
    unsaved: [unsaved],
  } = (await run.done()).receipt.run;
  expect([status, unsaved.reason]).toEqual([
    'completed',
    expect.stringContaining(`${repository} is on a full disk`),
  ]);
  expect((await sh(`tail -1 '${unsaved.path}/app.js'`)).output).toBe('three');
});
