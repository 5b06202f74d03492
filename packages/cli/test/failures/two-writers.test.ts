import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam, models } from '../scenarios/support/team.ts';

const roles = { lead: { models: models('m1') } };
const busy = (message) => ({ exitCode: 4, receipt: { error: { code: 'checkout-busy', message } } });
const folderIn = (team, name) => path.dirname(team.write(`${name}/file`, ''));

test('a root that writes holds its whole checkout, against all but readers and clones', async () => {
  const team = await createTeam({ roles });
  const [here, there] = [folderIn(team, 'here'), folderIn(team, 'there')];
  const link = path.join(team.root, 'link');
  symlinkSync(team.work, link);
  const earlier = team.start();
  await earlier.working('lead');
  const paused = (await team.ok(['runs', 'pause', 'last'])).run;

  const holder = team.start([], { cwd: here });
  const lead = await holder.working('lead');
  const refused = busy(`Run ${(await team.show()).id} is writing in ${team.work}.`);
  expect(await team.start([], { cwd: there }).done()).toMatchObject(refused);
  expect(await team.start(['--detach'], { cwd: link }).done()).toMatchObject(refused);
  expect(await team.json(['runs', 'resume', paused.id])).toMatchObject(refused);
  for (const flag of ['--read-only', '--worktree']) {
    const other = team.start([flag]);
    await (await other.working('lead')).end('Done.');
    expect((await other.done()).exitCode).toBe(0);
  }

  holder.kill('SIGKILL');
  await Promise.all([holder.ended, lead.gone]);
  await team.drive(['runs', 'resume', paused.id]).working('lead');
});

test('a plain folder and one inside it exclude each other, and neighbours do not', async () => {
  const team = await createTeam({ roles, repository: false });
  const [left, right] = [folderIn(team, 'left'), folderIn(team, 'left-too')];
  const inner = [];
  for (const cwd of [left, right]) {
    const run = team.start([], { cwd });
    inner.push({ run, lead: await run.working('lead') });
  }
  for (const [index, folder] of [right, left].entries()) {
    expect(await team.start().done()).toMatchObject(
      busy(expect.stringContaining(`writing in ${folder}, which overlaps ${team.work}.`)),
    );
    const { run, lead } = inner.at(-index - 1);
    await lead.end('Done.');
    await run.ended;
  }

  await team.start().working('lead');
  expect(await team.start([], { cwd: left }).done()).toMatchObject(
    busy(expect.stringContaining(`writing in ${team.work}, which overlaps ${left}.`)),
  );
});
