import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam, models } from './support/team.ts';

test('the next start removes what a killed one made before it stored its run, and no other folder', async () => {
  const team = await createTeam({ roles: { lead: { readOnly: true, models: models('m1') } } });
  const start = ['workflows', 'start', 'team/go', '--from', team.source, '--simulate', '--sandbox', 'off'];
  const [runs, scratch] = ['runs', 'scratch'].map((name) => path.join(team.home, name));
  const refs = () => team.git('for-each-ref', 'refs/farero/runs');
  const killer = team.write(
    '../killer/git',
    `#!/bin/sh\nPATH='${team.env.PATH}' git "$@" || exit\n[ "$1" != update-ref ] || kill -KILL $PPID\n`,
  );
  chmodSync(killer, 0o755);
  const env = { PATH: `${path.dirname(killer)}:${team.env.PATH}` };
  expect((await team.run([...start, '--head', 'change'], { env })).signal).toBe('SIGKILL');
  expect([readdirSync(runs).length, await refs()]).toEqual([1, expect.stringContaining('refs/farero/runs')]);
  mkdirSync(path.join(runs, 'ofalostdatabase'));

  const { run } = await team.ok(start);

  expect(readdirSync(runs).sort()).toEqual([run.id, 'ofalostdatabase']);
  expect([await refs(), readdirSync(scratch).filter((name) => name.startsWith('start-'))]).toEqual(['', []]);
});
