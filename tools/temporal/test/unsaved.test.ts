import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { models } from '../../../packages/cli/test/scenarios/support/team.ts';
import { createCluster } from './cluster.ts';

test('a worker pushes no file that has a filter, and keeps it when the run comes back', async () => {
  const cluster = await createCluster({ roles: { lead: { models: models('m1') } } });
  cluster.write('.gitattributes', '*.key filter=git-crypt\n');
  await cluster.git('add', '.');
  await cluster.git('commit', '-m', 'Encrypt');
  await cluster.git('push', '--all', 'origin');
  await cluster.addWorker();
  const first = cluster.start(['--setup', 'echo setup > made.txt']);
  const lead = await first.working('lead');
  const commit = 'git add -A && git -c user.name=Test -c user.email=test@example.invalid commit -qm Work';
  expect((await lead.sh(`echo PLAIN > a.key; echo three >> app.js; ${commit}`)).ok).toBe(true);
  await cluster.ok(['runs', 'pause', 'last']);
  const { id } = (await first.done()).receipt.run;

  const second = cluster.drive(['runs', 'resume', id]);
  await second.working('lead');
  const moved = await cluster.ok(['runs', 'show', id]);
  expect(JSON.stringify(moved)).toMatch(/\/kept\/\d+-t1/);
  await cluster.ok(['runs', 'pause', 'last']);
  await second.done();

  const third = cluster.drive(['runs', 'resume', id]);
  await (await third.working('lead')).end('Built.');
  const { branches, unsaved } = (await third.done()).receipt.run;
  expect(branches[0].files).toEqual(['app.js']);
  expect(await cluster.remote('log', '--all', '-p')).not.toContain('PLAIN');
  expect(unsaved).toMatchObject([{ reason: 'A worker does not run the git filter git-crypt: a.key.' }]);
  expect(readFileSync(path.join(unsaved[0].path, 'a.key'), 'utf8')).toBe('PLAIN\n');
  expect(await cluster.git('-C', unsaved[0].path, 'show', 'HEAD~:app.js')).toBe('one\ntwo\n');
});
