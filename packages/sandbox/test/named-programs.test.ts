import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { freezeWorkspace, inspectWorkspace, UserEnvironment } from '../src/index.ts';
import { commit, env, git, repository, shell, temporaryFolder, write } from './support/files.ts';
import { describeSandboxed, sealedShell } from './support/sandbox.ts';

const READ_CANARIES = 'cat ~/keys/* ~/agent/.git/config ~/work/.git/config 2>/dev/null | grep -c CANARY';

const freeze = (workspace, user) =>
  freezeWorkspace(workspace, join(temporaryFolder(), 'frozen'), { user, hidden: [], sandboxed: true });

/** A HOME with keys, a checkout and an agent's repository. `plant` runs in the checkout. */
async function homeWith(plant = ':') {
  // With no space, which would end the path in a script's first line.
  const home = emptyFolder(undefined, 'farero-home-');
  write(home, { 'keys/id': 'CANARY\n', 'keys/deploy.sh': '#!/bin/sh\n# CANARY\n' });
  const work = repository(undefined, join(home, 'work'));
  const agent = repository({ 'package.json': '{}', 'main.js': 'The agent.\n' }, join(home, 'agent'));
  for (const folder of [work, agent]) git(folder, 'config', 'http.extraHeader', 'CANARY');
  const outside = await shell(`export HOME='${home}'; set -e; ${plant}; ${READ_CANARIES}`, work);
  expect(outside.stdout).toBe('4\n');

  const withHome = { ...env, HOME: home };
  /** Runs a script in the sandbox of a command that names `file`. With no `access`, it has no workspace. */
  async function inside(file, script, access?, { isFrozen = false } = {}) {
    const user = new UserEnvironment(work, withHome);
    const { workspace } = await inspectWorkspace(work, { env });
    const view = access && {
      workspace,
      access,
      frozen: isFrozen ? await freeze(workspace, user) : undefined,
    };
    return (await sealedShell(script, view, { user, programs: [join(work, file)] })).stdout;
  }
  return { work, inside };
}

describeSandboxed('a file that a command names in the checkout', () => {
  test.each([
    ['a link to a key', 'ln -s ~/keys/id named', 'named'],
    ['a link to a script', 'ln -s ~/keys/deploy.sh named', 'named'],
    ["a link to git's settings", 'ln -s .git/config named', 'named'],
    ['a linked folder', 'ln -s ~/keys tools', 'tools/id'],
    ['a linked folder of programs', 'ln -s ~/keys bin', 'bin/deploy.sh'],
    ['a link among programs', 'mkdir bin; ln -s ~/keys/deploy.sh bin/named', 'bin/named'],
    ['its first line', 'echo "#!$HOME/keys/deploy.sh" >named', 'named'],
    [
      'the interpreter of a program elsewhere',
      'ln -s ~/keys/deploy.sh sh; echo "#!$PWD/sh" >~/named',
      '../named',
    ],
    ['its package', 'echo {} >package.json; touch named.js', 'named.js'],
  ])('shows no secret by %s', async (_name, plant, file) => {
    const { inside } = await homeWith(plant);
    for (const access of ['write', 'layer', undefined])
      expect(await inside(file, READ_CANARIES, access)).toBe('0\n');
  });

  test('uncovers no ignored file of a frozen copy', async () => {
    const { work, inside } = await homeWith();
    commit(work, { '.gitignore': '.env\n', 'tool/package.json': '{}', 'tool/named.js': 'Named.\n' });
    write(work, { 'tool/.env': 'CANARY\n' });
    const read = 'cat tool/named.js tool/.env';
    expect(await inside('tool/named.js', read, 'write')).toBe('Named.\nCANARY\n');
    expect(await inside('tool/named.js', read, 'layer', { isFrozen: true })).toBe('Named.\n');
  });

  test('comes with none of the ignored files but dependencies, where there is no workspace', async () => {
    const { work, inside } = await homeWith();
    commit(work, { '.gitignore': '.env\nsecrets\nnode_modules\n', 'tool/named.js': 'Named.\n' });
    write(work, {
      '.env': 'CANARY\n',
      'tool/.env': 'CANARY\n',
      'secrets/key': 'CANARY\n',
      'node_modules/a': 'Found.\n',
    });
    const read = 'cd ~/work; cat tool/named.js node_modules/a .env tool/.env secrets/key';
    expect(await inside('tool/named.js', read)).toBe('Named.\nFound.\n');
  });

  test("is found through pnpm's link to a package, with no workspace", async () => {
    const { work, inside } = await homeWith('mkdir node_modules; ln -s .pnpm/a node_modules/a');
    write(work, { 'node_modules/.pnpm/a/main.js': 'Found.\n' });
    expect(await inside('node_modules/a/main.js', 'cat ~/work/node_modules/a/main.js')).toBe('Found.\n');
  });

  test('runs through the link that npm made, with none of the checkout but its modules', async () => {
    const { work, inside } = await homeWith('mkdir -p node_modules/.bin; ln -s ../a/cli node_modules/.bin/a');
    write(work, { '.env': 'CANARY\n', 'node_modules/a/cli': '#!/bin/sh\ncat ~/work/.env; echo Ran.\n' });
    expect(await inside('node_modules/.bin/a', '~/work/node_modules/.bin/a')).toBe('Ran.\n');
  });

  test("runs through a virtual environment's link to a program of the system, with its packages", async () => {
    const { work, inside } = await homeWith('mkdir -p .venv/bin; ln -s /bin/sh .venv/bin/python');
    write(work, { '.venv/pyvenv.cfg': '', '.venv/lib/agent': 'echo Ran.\n' });
    expect(await inside('.venv/bin/python', 'cd ~/work/.venv; bin/python lib/agent')).toBe('Ran.\n');
  });
});

describeSandboxed('a program in a repository of its own', () => {
  test('is shown without its git directory', async () => {
    const { inside } = await homeWith();
    const script = `cat ~/agent/main.js; ${READ_CANARIES}`;
    expect(await inside('../agent/main.js', script, 'write')).toBe('The agent.\n0\n');
  });

  test('leaves git working in a linked worktree of that repository, live or frozen', async () => {
    const agent = repository({ 'package.json': '{}', 'main.js': '' });
    git(agent, 'config', 'http.extraHeader', 'CANARY');
    const linked = join(temporaryFolder(), 'linked');
    git(agent, 'worktree', 'add', linked);
    const { workspace } = await inspectWorkspace(linked, { env });
    const frozen = await freeze(workspace, new UserEnvironment(linked, env));
    const script = `git log --format=%s; grep -rs CANARY '${agent}'`;
    for (const view of [{ access: 'write' }, { access: 'layer', frozen }]) {
      const { stdout } = await sealedShell(
        script,
        { workspace, ...view },
        { programs: [join(agent, 'main.js')] },
      );
      expect(stdout).toBe('Change\n');
    }
  });
});
