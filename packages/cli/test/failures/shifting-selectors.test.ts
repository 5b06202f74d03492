import path from 'node:path';
import { expect, test } from 'vitest';
import { commit, createProject, PLAN, START } from '../support/lifecycle.ts';
import { writeTeam } from '../support/team.ts';

/** Every part of the package tells which revision it is from. */
function writeRevision(machine, number) {
  const role = {
    title: `v${number}`,
    instructions: `v${number}`,
    readOnly: true,
    models: [{ model: 'opus' }],
  };
  return writeTeam(machine, {
    version: `${number}.0.0`,
    extension: {
      config: { depth: { type: 'integer', minimum: 1, maximum: 99, default: number } },
      roles: { lead: { ...role, delegation: true }, helper: role },
      workflows: { build: { roles: ['lead', 'helper'], objective: `v${number}` } },
    },
  });
}

function expectWhole(plan, number, digest) {
  const mark = `v${number}`;
  expect(plan).toMatchObject({
    revision: digest,
    config: { depth: number },
    objective: mark,
    roles: [{ instructions: mark }, { instructions: mark }],
  });
}

test('each project sees its own revision from its root, a subfolder and a worktree', async () => {
  const machine = await createProject();
  const source = writeRevision(machine, 1);
  const first = await machine.ok(['plugins', 'install', source, '--project', '--yes']);
  const subfolder = path.dirname(machine.write('src/deep/a.txt', ''));
  await commit(machine);
  const [worktree, other] = ['worktree', 'other'].map((name) => path.join(machine.root, name));
  await machine.git('worktree', 'add', worktree);
  await machine.git('clone', '.', other);
  writeRevision(machine, 2);
  await machine.launch('cp', ['-R', source, other]);
  const second = await machine.ok(['plugins', 'update', 'team', '--project', '--yes'], { cwd: other });
  const own = await machine.ok(['plugins', 'install', writeRevision(machine, 3), '--yes']);

  const places = [
    ...[machine.work, subfolder, worktree].map((cwd) => [cwd, 1, first.digest]),
    [other, 2, second.digest],
    [path.dirname(machine.write('../no-project/a.txt', '')), 3, own.digest],
  ];
  for (const [cwd, number, digest] of places) {
    const ok = (...args) => machine.ok(args, { cwd });
    expect((await ok('plugins', 'list')).plugins).toMatchObject([{ digest, version: `${number}.0.0` }]);
    expect((await ok('plugins', 'config', 'team')).config).toEqual({ depth: number });
    expect((await ok('workflows', 'list')).workflows[0]).toMatchObject({ objective: `v${number}` });
    expect((await ok('roles', 'show', 'team/lead')).role.title).toBe(`v${number}`);
    expectWhole((await ok(...PLAN)).plan, number, digest);
    expectWhole((await ok(...START)).run.plan, number, digest);
  }
}, 240_000);

test.each([
  ['installation', []],
  ['pin', ['--project']],
])(
  'while the %s is being updated, each command sees one whole revision',
  { timeout: 240_000 },
  async (_what, flags) => {
    const machine = await createProject();
    const install = ['plugins', 'install', writeRevision(machine, 1), '--yes', ...flags];
    const digests = [(await machine.ok(install)).digest];
    for (let number = 2; number <= 4; number++) {
      writeRevision(machine, number);
      const [updated, { plugins }, { plan }, { run }] = await Promise.all(
        [['plugins', 'update', 'team', '--yes', ...flags], ['plugins', 'list'], PLAN, START].map((args) =>
          machine.ok(args),
        ),
      );
      digests.push(updated.digest);
      expect(plugins).toMatchObject([{ version: `${digests.indexOf(plugins[0].digest) + 1}.0.0` }]);
      for (const seen of [plan, run.plan]) {
        expect(digests.slice(-2)).toContain(seen.revision);
        expectWhole(seen, digests.indexOf(seen.revision) + 1, seen.revision);
      }
    }
  },
);
