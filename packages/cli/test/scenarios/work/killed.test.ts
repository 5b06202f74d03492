import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { treeState } from '../../../../../tools/testing/tree-state.ts';
import { createSealedMachine, shellSteps } from '../support/sealed.ts';
import { testSandboxed } from '../support/team.ts';

const KILLER = fileURLToPath(new URL('../support/kill-at-write.mjs', import.meta.url));
const LINES = String.raw`printf '1\n2\n3\n4\n5\n'`;
/** A file becomes a folder, a folder becomes a link, and one file needs a merge. */
const WRITER = `sed -i s/1/agent/ lines; rm file; mkdir file; echo new >file/new; rm -r folder; ln -s lines folder`;

async function createCheckout() {
  const machine = await createSealedMachine();
  await machine.sh(
    `${LINES} >lines; echo 1 >file; mkdir folder; echo 1 >folder/a; git add .; git commit -qm More`,
  );
  const killed = async (args, at) => {
    const env = { KILL_AT: String(at) };
    const { signal } = await machine.launch(process.execPath, ['--import', KILLER, machine.farero, ...args], {
      env,
    });
    return signal === 'SIGKILL';
  };
  return { ...machine, killed, state: () => treeState(machine.work) };
}

/** Kills each command at each of its writes in turn. Gives the number of kills. */
async function killEverywhere(machine, commands) {
  let kills = 0;
  for (let at = 1, before = -1; kills > before; at++) {
    before = kills;
    for (const { args, expected } of commands) {
      if (await machine.killed(args, at)) {
        kills++;
        await machine.ok(args);
      }
      expect(machine.state(), `${args.join(' ')}, killed at write ${at}`).toEqual(expected);
    }
  }
  return kills;
}

testSandboxed('an apply or an undo that is killed at any write is finished by a repeat', async () => {
  const machine = await createCheckout();
  await machine.as('writer', WRITER, ['--worktree']);
  await machine.sh('sed -i s/5/mine/ lines');
  const [apply, undo, first] = [
    ['runs', 'apply', 'last'],
    ['runs', 'undo', 'last', '--yes'],
    machine.state(),
  ];
  await machine.ok(apply);
  const applied = machine.state();
  expect(machine.read('lines')).toBe('agent\n2\n3\n4\nmine\n');

  const kills = await killEverywhere(machine, [
    { args: undo, expected: first },
    { args: apply, expected: applied },
  ]);
  expect(kills).toBeGreaterThan(30);
});

testSandboxed("so is the undo of a writer's commit, where there is no sandbox", async () => {
  const machine = await createCheckout();
  await machine.sh('echo staged >>file; git add file');
  const first = machine.state();
  const script = machine.write('../own.json', {
    roles: { writer: shellSteps('git rm -qf file; git commit -qm Tidy') },
  });
  const flags = ['--from', machine.source, '--simulate', script, '--sandbox', 'off'];
  await machine.ok(['workflows', 'start', 'team/writer', ...flags]);

  const kills = await killEverywhere(machine, [
    { args: ['runs', 'undo', 'last', '--yes'], expected: first },
    { args: ['runs', 'apply', 'last'], expected: machine.state() },
  ]);
  expect(kills).toBeGreaterThan(12);
});

testSandboxed('an edit between the kill and the repeat stays, and a killed apply can be undone', async () => {
  const machine = await createCheckout();
  await machine.as('writer', WRITER, ['--worktree']);
  const first = machine.state();
  expect(await machine.killed(['runs', 'apply', 'last', '--operation', 'once'], 6)).toBe(true);
  await machine.sh('sed -i s/5/mine/ lines');
  await machine.ok(['runs', 'apply', 'last', '--operation', 'once']);
  expect(machine.read('lines')).toBe('agent\n2\n3\n4\nmine\n');
  await machine.ok(['runs', 'undo', 'last', '--yes']);

  expect(await machine.killed(['runs', 'apply', 'last'], 6)).toBe(true);
  await machine.ok(['runs', 'undo', 'last', '--yes']);
  expect(machine.state()).toEqual({ ...first, lines: '100644 1\n2\n3\n4\nmine\n' });
});
