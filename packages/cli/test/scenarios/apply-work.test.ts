import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { collect, createTeam, models } from './support/team.ts';

const roles = { lead: { models: models('m1') }, builder: { concurrent: true, models: models('m2') } };
const read = (team, file) => readFileSync(path.join(team.work, file), 'utf8');

test('a parent in a subfolder takes in all of a task, and then only what its continuation adds', async () => {
  const team = await createTeam({ roles });
  const cwd = path.dirname(team.write('sub/part.txt', 'part\n'));
  const run = team.start([], { cwd });
  const lead = await run.working('lead');
  await lead.delegate('builder');
  const builder = await run.working('t2');
  await builder.sh('echo more >> part.txt; echo new > new.txt');
  await builder.end('Built.');
  const { changes } = (await collect(lead, 1)).t2;
  expect(changes.increment).toBeUndefined();
  expect((await lead.sh(changes.apply)).ok).toBe(true);
  expect([read(team, 'sub/part.txt'), read(team, 'sub/new.txt')]).toEqual(['part\nmore\n', 'new\n']);

  await lead.call('delegate_task', { role: 'builder', prompt: 'More.', continue: 't2' });
  await lead.end('Waiting.');
  const again = await run.working('t3');
  await again.sh('echo last >> part.txt');
  await again.end('Added.');
  const [, command] = /those of t2, run this instead: (.*)\]/.exec(await lead.turn());
  expect((await lead.sh(command)).ok).toBe(true);
  expect(read(team, 'sub/part.txt')).toBe('part\nmore\nlast\n');
});

test('a follow-up can be applied on top of the run before it, from any folder', async () => {
  const team = await createTeam({ roles });
  const append = async (run, word) => {
    const lead = await run.working('lead');
    await lead.sh(`echo ${word} >> app.js`);
    await lead.end('Added.');
    return (await run.done()).receipt.run;
  };
  const first = await append(team.start(['--worktree']), 'three');
  await team.launch('sh', ['-c', first.branches[0].apply]);
  const second = await append(team.drive(['runs', 'continue', 'last', 'More.']), 'four');
  const { increment } = second.branches[0];
  expect(increment.after).toBe(first.id);
  await team.launch('sh', ['-c', increment.apply], { cwd: path.dirname(team.write('sub/other.txt', '')) });
  expect(read(team, 'app.js')).toBe('one\ntwo\nthree\nfour\n');
});
