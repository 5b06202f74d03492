import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasSandbox } from '../../../../../tools/testing/sandbox.ts';
import { createSealedMachine, shellSteps } from '../support/sealed.ts';

const SEARCH = `for folder in . sub; do git -C $folder cat-file --batch-all-objects --batch; done
  grep -Rs CANARY .git/; echo Done.`;

const LINK_STORE = 'git init -q; mkdir .git/lfs; ln -s';

/** With a private repository and a folder of keys in the person's home, and a folder that is no repository. */
async function createMachine() {
  const machine = await createSealedMachine();
  await machine.sh(`mkdir ~/keys ../plain; echo CANARY >~/keys/id
    git init -q ~/other; cd ~/other; echo CANARY >secret; git add .; git commit -qm Secret; git worktree add -q ../linked`);
  const start = async (role, script, cwd) =>
    (await machine.json(machine.startArguments(role, { [role]: shellSteps(script) }), { cwd })).receipt;
  return { ...machine, start, plain: path.join(machine.work, '../plain') };
}

describe.runIf(hasSandbox && process.platform === 'linux')('a .git that leads out of the workspace', () => {
  test.each([
    ['a gitdir line', 'echo gitdir: ~/other/.git >.git', 'other/.git'],
    ["another's worktree", 'echo gitdir: ~/other/.git/worktrees/linked >.git', 'other/.git'],
    ['a link', 'ln -s ~/other/.git .git', 'other/.git'],
    ['commondir', 'git init -q; echo ~/other/.git >.git/commondir', 'other/.git'],
    [
      'alternates',
      'git init -q; echo ~/other/.git/objects >.git/objects/info/alternates',
      'other/.git/objects',
    ],
    ['linked objects', 'git init -q; rm -r .git/objects; ln -s ~/keys .git/objects', 'keys'],
    ['a linked LFS store', `${LINK_STORE} ~/keys .git/lfs/objects`, 'keys'],
    [
      'a gitdir line with .. after a link',
      'git init -q --bare a; ln -s ~/other/.git/objects a/l; echo gitdir: a/l/.. >.git',
      'other/.git',
    ],
    [
      'settings that seem to lie in the linked folder',
      `${LINK_STORE} ~/keys .git/lfs/objects; mkdir -p d/e user/keys; ln -s d/e l
      git config -f user/keys/config core.worktree "$PWD"; git config include.path "$PWD/l/../../user/keys/config"`,
      'keys',
    ],
    [
      'a submodule',
      `git init -q; mkdir sub; echo gitdir: ~/other/.git >sub/.git
      git update-index --add --cacheinfo 160000,${'1'.repeat(40)},sub`,
      'other/.git',
    ],
  ])('is refused where it has come with %s', async (_name, plant, target) => {
    const machine = await createMachine();
    const { run } = await machine.start('writer', 'echo Done.', machine.plain);
    // As an archive would bring it. Most of these would be disabled if a writer had made them.
    await machine.sh(plant, { cwd: machine.plain });
    expect(await machine.sh(`set +e; ${SEARCH}`, { cwd: machine.plain })).toContain('CANARY');

    const refusal = {
      code: 'foreign-git',
      hint: expect.stringContaining(`"${machine.inHome(target)}" to "readable"`),
    };
    expect((await machine.start('reader', SEARCH, machine.plain)).error).toMatchObject(refusal);
    expect((await machine.json(['runs', 'rerun', run.id])).receipt.error).toMatchObject(refusal);
  });

  test.each([
    ['a work tree elsewhere', 'git config core.worktree ~/other'],
    ['a work tree above', 'git config core.worktree "$PWD/.."'],
    [
      "a submodule's linked objects",
      'mkdir -p .git/modules/m; touch .git/modules/m/HEAD; ln -s ~/keys .git/modules/m/objects',
    ],
  ])('shows nothing through %s', async (_name, plant) => {
    const machine = await createMachine();
    await machine.sh(`mkdir inner; echo CANARY >beside; cd inner; git init -q; ${plant}`, {
      cwd: machine.plain,
    });
    for (const role of ['reader', 'writer']) {
      const { run } = await machine.start(
        role,
        `cat ../beside ~/other/secret; ${SEARCH}`,
        path.join(machine.plain, 'inner'),
      );
      expect(run.report).toContain('Done.');
      expect(run.report).not.toContain('CANARY');
    }
  });

  test('is refused where the workspace plays the list of worktrees of the folder above it', async () => {
    const machine = await createMachine();
    const cwd = machine.inHome('keys/worktrees/b');
    await machine.sh(
      `mkdir -p '${cwd}'; cd '${cwd}'; ${LINK_STORE} ~/keys .git/lfs/objects; echo "$PWD/.git" >gitdir`,
    );
    expect((await machine.start('reader', SEARCH, cwd)).error.code).toBe('foreign-git');
  });

  test('is followed for a worktree inside its bare repository, and a writer cannot replace it', async () => {
    const machine = await createMachine();
    await machine.sh('git clone -q --bare ~/other ~/bare.git; git -C ~/bare.git worktree add -q inside');
    const script = '{ echo gitdir: . >.git; } 2>/dev/null; git log --format=%s';
    const { run } = await machine.start('writer', script, machine.inHome('bare.git/inside'));
    expect(run.report).toBe('Secret\n');
  });

  test('is followed for a linked worktree and a submodule, whose repositories name them', async () => {
    const machine = await createMachine();
    await machine.sh('git -c protocol.file.allow=always submodule -q add ~/other sub');
    for (const cwd of [machine.inHome('linked'), path.join(machine.work, 'sub')])
      expect((await machine.start('reader', 'git log --format=%s', cwd)).run.report).toBe('Secret\n');
  });

  test.each([
    ['borrowed objects', 'git clone -q --shared ~/other .', 'other/.git/objects'],
    ['a separate git directory', 'git clone -q --separate-git-dir ~/store ~/other .', 'store'],
    ['moved objects', 'git clone -q ~/other .; mv .git/objects ~/store; ln -s ~/store .git/objects', 'store'],
  ])('is followed to %s once that is readable', async (_name, clone, target) => {
    const machine = await createMachine();
    await machine.sh(clone, { cwd: machine.plain });
    machine.saveSettings({ readable: [machine.inHome(target)] });
    for (const role of ['reader', 'writer'])
      expect((await machine.start(role, 'git log --format=%s', machine.plain)).run.report).toBe('Secret\n');
  });

  test("is refused where it leads to farero's home folder in the workspace", async () => {
    const machine = await createMachine();
    const env = { FARERO_HOME: path.join(machine.work, 'dist/home') };
    await machine.sh('mkdir -p dist/home/keys; echo "$PWD/dist/home/keys" >.git/objects/info/alternates');
    const { receipt } = await machine.json(machine.startArguments('writer', {}), { env });
    expect(receipt.error.code).toBe('foreign-git');
  });
});
