import { readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { treeState } from '../../../../../tools/testing/tree-state.ts';
import { openShell, smallDisk, testInNamespace } from '../support/namespace.ts';
import { createSealedMachine, describeEachSetup, shellSteps } from '../support/sealed.ts';
import { createTeam, models, testSandboxed } from '../support/team.ts';

const UNDO = ['runs', 'undo', 'last', '--yes'];
const DIRTY =
  'echo mine >>app.js; echo draft >draft.md; echo SECRET=1 >.env; mkdir -p node_modules/a; echo 1 >node_modules/a/a';

describeEachSetup((setup) => {
  // Overlays play no part in this.
  test.runIf(setup.overlays)(
    'a writer that tidies up loses nothing, even if it locks files away',
    async () => {
      const machine = await createSealedMachine(setup);
      await machine.sh(
        `${DIRTY}; rm -r node_modules; mkdir notes fixed; echo 1 >notes/a; echo 1 >fixed/a; chmod 555 fixed`,
      );
      const first = treeState(machine.work);
      const run = await machine.as(
        'writer',
        `git show HEAD:app.js >app.js; echo 2 >notes/a; chmod 0 notes/a notes; chmod 755 fixed; git clean -fdxq -e notes
      mkdir new; echo 1 >new/a; chmod 0 new/a; chmod 500 new`,
      );
      expect(run.changes.files).toEqual(['.env', 'app.js', 'draft.md', 'fixed/a', 'new/a', 'notes/a']);
      expect((await machine.json(UNDO)).receipt).toMatchObject({ ok: true, id: run.id });
      expect(treeState(machine.work)).toEqual(first);
    },
  );
});

testSandboxed('the summary names ignored files and ends with the commands, which print and ask', async () => {
  const machine = await createSealedMachine();
  await machine.sh(DIRTY);
  const script = String.raw`printf 'agent\033[2J\r\n' >>app.js; echo SECRET=2 >.env; echo 2 >node_modules/a/a`;
  const { id, summary } = await machine.as('writer', script);
  expect(summary).toContain('Files changed: .env, app.js, node_modules/');
  expect(summary.at(-1)).toBe(
    `See the changes: farero runs changes ${id}. To take them back: farero runs undo ${id}`,
  );

  const { stdout: patch } = await machine.run(['runs', 'changes', 'last']);
  expect(patch).toMatch(/^# modified, ignored: \.env\n# changed, not kept: node_modules\/\ndiff /);
  expect(patch).toContain(' mine\n+agent\x1b[2J\r\n');
  expect(patch).not.toContain('SECRET');
  await machine.sh('git apply --reverse --check', { input: patch });
  expect((await machine.run(['runs', 'changes', 'last', '--stat'])).stdout).toMatch(
    /modified +app\.js +\+1 -0/,
  );

  expect(await machine.json(['runs', 'undo', 'last'])).toMatchObject({
    exitCode: 4,
    receipt: { error: { code: 'approval-needed' } },
  });
  const receipt = await machine.ok([...UNDO, '--operation', 'once']);
  expect(receipt).toMatchObject({ files: [{ path: '.env' }, { path: 'app.js' }], unkept: ['node_modules/'] });
  await machine.ok(['runs', 'apply', 'last']);
  expect(await machine.ok([...UNDO, '--operation', 'once'])).toEqual(receipt);
  expect(machine.read('.env')).toBe('SECRET=2\n');
});

testSandboxed(
  'what is too large to keep is read-only for writers and checks, and the plan says so',
  async () => {
    const machine = await createSealedMachine();
    await machine.sh('mkdir secrets; truncate -s 300M secrets/huge');
    const plan = await machine.run(['workflows', 'plan', ...machine.startArguments('writer', {}).slice(2)]);
    expect(plan.stdout).toMatch(/Read-only +secrets\/huge/);
    const attack = 'echo >secrets/huge; rm -rf secrets; mv secrets gone; true';
    const run = await machine.as('writer', `${attack}; touch secrets/small`, ['--check', attack]);
    expect(run.plan.unkept).toEqual(['secrets/huge']);
    expect(await machine.sh('stat -c %s secrets/huge')).toBe(`${300 * 1024 * 1024}\n`);
  },
);

test('a paused or killed run can be undone, and work done during a pause is kept for the resume', async () => {
  const team = await createTeam({ roles: { lead: { instructions: 'Work.', models: models('m1') } } });
  team.write('draft.md', 'draft');
  const first = team.start();
  await (await first.working('lead')).sh('rm draft.md');
  expect((await team.ok(['runs', 'changes', 'last'])).files).toMatchObject([
    { path: 'draft.md', change: 'deleted' },
  ]);
  expect((await team.json(UNDO)).receipt.error.code).toBe('run-owned');
  first.kill('SIGTERM');
  await first.ended;

  expect((await team.json(['runs', 'answer', 'last', 'q9', 'Yes'])).exitCode).not.toBe(0);
  rmSync(team.write('app.js', ''));
  team.write('during.md', 'mine');
  team.write('untouched.md', 'mine');
  const second = team.drive(['runs', 'resume', 'last']);
  await (await second.working('lead')).sh('rm during.md');
  second.kill('SIGKILL');
  await second.ended;
  expect((await team.ok(UNDO)).files).toEqual([
    { path: 'draft.md', change: 'added' },
    { path: 'during.md', change: 'added' },
  ]);
  expect(await team.git('status', '--short')).toBe(' D app.js\n?? draft.md\n?? during.md\n?? untouched.md\n');
});

testSandboxed(
  'a conflict, a moved checkout and a pruned run each get the cause and the next step',
  async () => {
    const machine = await createSealedMachine();
    const { id } = await machine.as('writer', 'echo agent >app.js', ['--worktree']);
    const errorOf = async (args, options?) => {
      const { exitCode, receipt } = await machine.json(args, options);
      return `${exitCode} ${receipt.error.code}: ${receipt.error.message} ${receipt.error.hint}`;
    };
    await machine.sh('echo mine >app.js');
    expect(await errorOf(['runs', 'apply', id])).toMatch(
      new RegExp(`^1 apply-conflict: .*farero runs undo ${id}$`),
    );
    expect(machine.read('app.js')).toContain('<<<<<<< yours\nmine\n=======\nagent\n');
    await machine.sh('echo settled >app.js');
    expect(await errorOf(UNDO)).toMatch(
      /^4 edit-conflict: .* app\.js\. Nothing has changed\. Move your version/,
    );
    expect((await machine.run(UNDO)).stderr).toMatch(/app\.js +copy: /);

    renameSync(machine.work, `${machine.work}-moved`);
    for (const args of [['apply'], ['undo', '--yes'], ['changes']]) {
      expect(await errorOf(['runs', ...args, id], { cwd: `${machine.work}-moved` })).toMatch(
        /^4 no-workspace: .*moved or removed\. Move the folder back/,
      );
    }
    renameSync(`${machine.work}-moved`, machine.work);

    await machine.ok(['runs', 'prune', '--keep', '0', '--yes']);
    for (const args of [['apply'], ['undo', '--yes'], ['changes']])
      expect(await errorOf(['runs', ...args, id])).toMatch(
        new RegExp(`^2 unknown-run: .*pruned.*farero/${id}`),
      );
  },
);

testInNamespace(
  "on a full disk, apply and undo name the checkout's disk, and a repeat finishes",
  async () => {
    const machine = await createSealedMachine();
    const shell = openShell(machine, smallDisk(machine.work, 4 * 1024 * 1024));
    await shell.sh(
      `cd '${machine.work}'; git init -qb main; echo 1 >a; seq 50000 >z; git add .; git commit -qm Begin`,
    );
    const start = machine.startArguments(
      'writer',
      { writer: shellSteps('echo 2 >a; seq 2 50000 >z; echo Done.') },
      ['--worktree'],
    );
    expect((await shell.json(start.map((word) => `'${word}'`).join(' '))).exitCode).toBe(0);

    for (const [command, expected] of [
      ['runs apply last', '2\n2'],
      ['runs undo last --yes', '1\n1'],
    ]) {
      await shell.sh('cat /dev/zero >.git/filler 2>/dev/null');
      expect((await shell.json(command)).receipt.error).toEqual({
        code: 'disk-full',
        message: `${machine.work} is on a full disk.`,
        hint: expect.stringContaining('repeat'),
      });
      await shell.sh('rm .git/filler');
      expect((await shell.json(command)).exitCode).toBe(0);
      expect((await shell.sh('head -qn1 a z; ls -A')).output).toBe(`${expected}\n.git\na\nz`);
    }
  },
);

testInNamespace('an apply that cannot finish can be undone', async () => {
  const machine = await createSealedMachine();
  await machine.sh('mkdir locked; echo 1 >locked/a; git add .; git commit -qm More');
  await machine.as('writer', 'echo agent | tee app.js locked/a', ['--worktree']);
  const [first, locked] = [treeState(machine.work), `${machine.work}/locked`];
  const shell = openShell(machine, ['--ro-bind', locked, locked]);
  expect((await shell.json('runs apply last')).receipt.error).toMatchObject({ code: 'unwritable' });
  expect(machine.read('app.js')).toBe('agent\n');
  expect((await shell.json('runs undo last --yes')).exitCode).toBe(0);
  expect(treeState(machine.work)).toEqual(first);
});

test('a run that was paused under schema 8 is kept from its resume, and what it did before is named', async () => {
  const team = await createTeam({
    roles: { lead: { instructions: 'Work.', models: models('m1') } },
    repository: false,
  });
  const baseline = { file: team.write('../snapshot-of-an-empty-folder.json', []) };
  const first = team.start();
  await (await first.working('lead')).sh('touch before');
  first.kill('SIGTERM');
  const folder = `${team.home}/runs/${(await first.done()).receipt.run.id}`;
  rmSync(`${folder}/checkout`, { recursive: true });
  team.write(`${folder}/snapshots/baseline.json`, baseline);

  const second = team.drive(['runs', 'resume', 'last']);
  const lead = await second.working('lead');
  await lead.sh('touch after');
  await lead.end('Done.');
  expect((await second.done()).receipt.run.changes.files).toEqual(['after', 'before']);
  expect(await team.ok(UNDO)).toMatchObject({ files: [{ path: 'after' }], unkept: ['before'] });
  rmSync(`${folder}/checkout`, { recursive: true });
  expect((await team.json(UNDO)).receipt.error.code).toBe('nothing-kept');
});

test('after a kill, undo brings back what the writer deleted, and not what the person has deleted since', async () => {
  const team = await createTeam({ roles: { lead: { instructions: 'Work.', models: models('m1') } } });
  for (const name of ['by-writer', 'by-person']) team.write(name, name);
  const run = team.start();
  await (await run.working('lead')).sh('rm by-writer');
  run.kill('SIGKILL');
  await run.ended;
  const record = `${team.home}/runs/${(await team.show()).id}/checkout`;
  await expect
    .poll(() => readFileSync(`${record}/last-paths`, 'utf8'), { timeout: 30_000 })
    .toMatch(/\0end$/);
  // As if a minute had passed.
  utimesSync(`${record}/kept-0/state.json`, Date.now() / 1000 - 60, Date.now() / 1000 - 60);
  rmSync(team.write('by-person', ''));
  expect(await team.ok(UNDO)).toMatchObject({
    files: [{ path: 'by-writer', change: 'added' }],
    later: [{ path: 'by-person', earlier: expect.any(String) }],
  });
});

testSandboxed('prune keeps the only copy of what a writer destroyed, and nothing that git has', async () => {
  const machine = await createSealedMachine();
  await machine.sh('mkdir notes; echo draft >notes/draft.md; echo SECRET=1 >.env; echo same >same');
  await machine.as('writer', 'rm same');
  await machine.ok(UNDO);
  const { id } = await machine.as(
    'writer',
    'rm -r notes app.js; echo SECRET=2 >.env; chmod +x same; echo new >new',
  );
  const folder = `${machine.home}/rescued/${id}`;
  const prune = ['runs', 'prune', '--keep', '0', '--yes'];

  writeFileSync(`${machine.home}/rescued`, 'in the way');
  expect((await machine.ok(prune)).skipped).toMatchObject([{ id, code: 'unsaved-work' }]);
  rmSync(`${machine.home}/rescued`);
  expect(await machine.ok(prune)).toMatchObject({
    pruned: [id],
    rescued: [{ id, folder, files: ['.env', 'notes/draft.md'] }],
  });
  expect(await machine.sh(`cd '${folder}'; cat .env notes/draft.md; ls ..`)).toBe(`SECRET=1\ndraft\n${id}\n`);
});

testSandboxed("a writer's repository is disarmed when the run ends, and the person is told", async () => {
  const machine = await createSealedMachine();
  const script = `git init -q inner; git -C inner config core.fsmonitor 'touch ran #'; echo Done.`;
  const { stderr } = await machine.run(machine.startArguments('writer', { writer: shellSteps(script) }));
  expect(stderr).toMatch(/your git would have run.*inner\/\.git\/config/s);
  expect(await machine.sh('cd inner; git status -s; ls')).toBe('');
});

testSandboxed('after a kill, the command that disarms a repository says so', async () => {
  const team = await createTeam({ roles: { lead: { instructions: 'Work.', models: models('m1') } } });
  const run = team.start();
  await (await run.working('lead')).sh('git init -q inner; git -C inner config core.fsmonitor program');
  run.kill('SIGKILL');
  await run.ended;
  const { stderr } = await team.run(['runs', 'cancel', 'last']);
  expect(stderr).toMatch(/your git would have run.*inner\/\.git\/config/s);
});
