import { expect } from 'vitest';
import { treeState } from '../../../../../tools/testing/tree-state.ts';
import { createSealedMachine, shellSteps } from '../support/sealed.ts';
import { collect, createTeam, models, testSandboxed } from '../support/team.ts';

const APPLY = ['runs', 'apply', 'last'];
const UNDO = ['runs', 'undo', 'last', '--yes'];

testSandboxed.each([
  ['Git LFS', `git lfs install; git lfs track '*.dat'`],
  ['git-crypt', `git-crypt init; echo '*.dat filter=git-crypt diff=git-crypt' >.gitattributes`],
  ['CRLF in the checkout', `echo '*.dat text eol=crlf' >.gitattributes`],
])('with %s, work is shown and merged as the checkout has its files', async (_, setUp) => {
  const machine = await createSealedMachine();
  await machine.sh(
    String.raw`${setUp}; printf '1\r\n2\r\n3\r\n4\r\n' >a.dat; git add .; git commit -qm Data`,
  );
  await machine.as('writer', String.raw`sed -i s/1/agent/ a.dat; printf 'new\r\n' >b.dat`, ['--worktree']);
  await machine.sh('sed -i s/4/mine/ a.dat');
  const first = treeState(machine.work);
  expect((await machine.ok(['runs', 'changes', 'last'])).patch).toContain('-1\r\n+agent\r\n');
  await machine.ok(APPLY);
  expect([machine.read('a.dat'), machine.read('b.dat')]).toEqual(['agent\r\n2\r\n3\r\nmine\r\n', 'new\r\n']);
  await machine.ok(UNDO);
  expect(treeState(machine.work)).toEqual(first);
});

testSandboxed('a file that the work itself puts under Git LFS arrives whole', async () => {
  const machine = await createSealedMachine();
  await machine.sh(`git lfs install; git lfs track '*.old'; git add .; git commit -qm LFS`);
  await machine.as('writer', `git lfs track '*.dat'; echo whole >a.dat`, ['--worktree']);
  await machine.ok(APPLY);
  expect(machine.read('a.dat')).toBe('whole\n');
});

testSandboxed("a read-only lead's builder is applied, also where it edited the person's draft", async () => {
  const machine = await createSealedMachine();
  await machine.sh('echo draft >draft.md');
  const delegate = { call: 'delegate_task', arguments: { role: 'builder', prompt: 'Build.' } };
  const { run } = await machine.ok(
    machine.startArguments('reader-and-builder', {
      reader: [delegate, { wait: 'reports' }, { say: 'Done.' }],
      builder: shellSteps('echo more >>draft.md; echo three >>app.js; echo Built.'),
    }),
  );
  expect(run.summary.at(-1)).toBe(
    `See the work: farero runs changes ${run.id}. To take it in: farero runs apply ${run.id}`,
  );
  expect(await machine.ok(APPLY)).toMatchObject({ branches: [`farero/${run.id}-t2`], conflicts: [] });
  expect([machine.read('draft.md'), machine.read('app.js')]).toEqual(['draft\nmore\n', 'one\ntwo\nthree\n']);
});

testSandboxed('a branch that a writing parent passed over is applied only by name', async () => {
  const role = (more = {}) => ({ instructions: 'Work.', models: models('m1'), ...more });
  const team = await createTeam({ roles: { lead: role(), builder: role({ concurrent: true }) } });
  const run = team.start(['--worktree']);
  const lead = await run.working('lead');
  await lead.delegate('builder');
  const builder = await run.working('t2');
  await builder.sh('touch rejected');
  await builder.end('Built.');
  await collect(lead, 1);
  await lead.sh('touch chosen');
  await lead.end('Done.');
  await run.done();

  expect((await team.ok(APPLY)).files).toEqual([{ path: 'chosen', change: 'added' }]);
  expect((await team.json([...APPLY, 't9'])).receipt.error).toMatchObject({ hint: 'Choose from: t1, t2.' });
  expect((await team.ok([...APPLY, 't2'])).files).toEqual([{ path: 'rejected', change: 'added' }]);
  await team.ok(UNDO);
  expect(await team.git('status', '--short')).toBe('');
});

testSandboxed('a follow-up goes on top of the applied run, and each is undone by itself', async () => {
  const machine = await createSealedMachine();
  const first = await machine.as('writer', 'echo more >>app.js; echo Done.', ['--worktree']);
  await machine.ok(APPLY);
  await machine.ok(['runs', 'continue', 'last', 'Again.']);
  await machine.ok(APPLY);
  expect(machine.read('app.js')).toBe('one\ntwo\nmore\nmore\n');
  await machine.ok(UNDO);
  expect(machine.read('app.js')).toBe('one\ntwo\nmore\n');
  await machine.ok(['runs', 'undo', first.id, '--yes']);
  expect(machine.read('app.js')).toBe('one\ntwo\n');
});
