import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findProgram } from '@farero/sandbox';
import { createSealedMachine, describeEachSetup, shellSteps } from '../support/sealed.ts';

const hasLfs =
  findProgram('git-lfs', process.env) !== undefined || process.env.FARERO_TEST_REQUIRE_SANDBOX === '1';

describeEachSetup((setup) => {
  test.runIf(hasLfs)('git status and git diff work on a changed file of Git LFS, in every view', async () => {
    const machine = await createSealedMachine(setup);
    await machine.sh(`git lfs install --local; git lfs track '*.bin'; seq 500 | tee same.bin >changed.bin
      git add .; git commit -qm Add; echo more >>changed.bin`);
    const script = 'touch same.bin 2>/dev/null; git status --short; git diff | grep ^+size';
    const expected = ' M changed.bin\n+size 1897\n';
    expect(await machine.sh(script)).toBe(expected);

    expect((await machine.as('reader', script)).report).toBe(expected);
    const writer = [
      { call: 'delegate_task', arguments: { role: 'member', prompt: 'Go.' } },
      { wait: 'reports' },
    ];
    const roles = { writer: [...writer, ...shellSteps(script)], member: shellSteps(script) };
    const { run } = (await machine.json(machine.startArguments('writer-and-member', roles))).receipt;
    expect(run.tasks.map(({ report }) => report)).toEqual([expected, expected]);
  });

  test('a writer commits in a clone although the person signs, as that person and with their ignore list', async () => {
    const machine = await createSealedMachine(setup);
    machine.write(machine.inHome('ignored'), '*.swp\n');
    await machine.sh(`git config --global commit.gpgsign true; git config --global gpg.program false
      git config --global core.excludesFile '~/ignored'; ! git commit -q --allow-empty -m Signed`);
    const script = 'touch new a.swp; git add .; git commit -qm Add; git show --format=%an --name-only';
    expect((await machine.as('writer', script, ['--worktree'])).report).toBe('Test\n\nnew\n');
  });

  test('a writer cannot plant a hook or a setting where git looks for one that is not there yet', async () => {
    const machine = await createSealedMachine(setup);
    const mark = machine.inHome('ran');
    const hook = `printf '#!/bin/sh\\ntouch ${mark}\\n' >hook; chmod +x hook`;
    const plants = [
      'mkdir -p .husky/_; cp hook .husky/_/pre-commit',
      'mv .husky moved; mkdir -p .husky/_; cp hook .husky/_/pre-commit',
      'printf "[core]\\nfsmonitor = $PWD/hook\\n" >team.gitconfig',
    ];
    await machine.sh('git config core.hooksPath .husky/_; git config include.path ../team.gitconfig');
    const commit = 'git status; git commit -q --allow-empty -m Next';

    await machine.as('writer', `${hook}; ${plants.join('; ')}; echo Done.`);
    await machine.sh(commit);
    expect(existsSync(mark)).toBe(false);
    for (const plant of plants)
      await machine.sh(`rm -rf ~/ran .husky team.gitconfig; mkdir .husky; ${plant}; ${commit}; ls ~/ran`);
  });

  test('a writer that was started in a subfolder cannot change the settings that git includes from there', async () => {
    const machine = await createSealedMachine(setup);
    await machine.sh('mkdir sub; touch sub/team.gitconfig; git config include.path ../sub/team.gitconfig');
    const options = { cwd: `${machine.work}/sub` };
    const { report } = await machine.as('writer', 'echo [core] >>team.gitconfig; ls', [], options);
    expect(report).toMatch(/Read-only file system\nteam.gitconfig\n$/);
  });

  test("a root sees the branch of a member's work as soon as it is reported", async () => {
    const machine = await createSealedMachine(setup);
    const reader = [
      { call: 'delegate_task', arguments: { role: 'builder', prompt: 'Go.' } },
      { wait: 'reports' },
      ...shellSteps("git diff --name-only HEAD $(git branch --list 'farero/*')"),
    ];
    const roles = { reader, builder: shellSteps('touch built; echo Done.') };
    expect((await machine.json(machine.startArguments('reader-and-builder', roles))).receipt.run.report).toBe(
      'built\n',
    );
  });

  test('safe.directory may come from variables, as in containers', async () => {
    const machine = await createSealedMachine(setup);
    // Git's own switch for a repository of another user, which cannot be given to the git that farero runs.
    machine.program('git', `GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec ${findProgram('git', process.env)} "$@"`);
    const file = machine.write('../container.gitconfig', '[safe]\ndirectory = *\n');
    await machine.sh('! git status');
    for (const env of [
      { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: '*' },
      { GIT_CONFIG_GLOBAL: file },
    ]) {
      const run = await machine.as('reader', 'git diff $FARERO_BASE | tail -1', [], { env });
      expect([run.plan.workspace.base, run.report]).toEqual(['main', '+two\n']);
    }
  });
});
