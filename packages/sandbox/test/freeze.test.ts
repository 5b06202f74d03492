import { chmodSync, rmSync, statSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freezeWorkspace, inspectWorkspace, UserEnvironment } from '../src/index.ts';
import {
  addSubmodule,
  commit,
  env,
  git,
  repository,
  shell,
  temporaryFolder,
  write,
} from './support/files.ts';
import { describeSandboxed, sealedShell } from './support/sandbox.ts';

/** Freezes a folder, and gives a function that runs a script in a reader's layer over that. */
async function freeze(folder, hidden = []) {
  const { workspace } = await inspectWorkspace(folder, { env });
  const options = { user: new UserEnvironment(folder, env), hidden, sandboxed: true };
  const frozen = await freezeWorkspace(workspace, join(temporaryFolder(), 'frozen'), options);
  return async (script, access = 'layer') => {
    const { stdout, stderr } = await sealedShell(script, { workspace, access, frozen }, { hidden });
    return stdout + stderr;
  };
}

const FIND = 'find . -name .git -prune -o -type f -print | sort | xargs';

describeSandboxed('a frozen workspace', () => {
  test('has the ignored files that tools need or .worktreeinclude lists, and no others', async () => {
    const ignored = [
      '.env',
      '.env.test',
      'secrets/key',
      'config/local.json',
      'a/node_modules/dep.js',
      'env/pyvenv.cfg',
    ];
    const root = repository({
      '.gitignore': '.env*\nsecrets\nlocal.json\nnode_modules\nenv\n',
      '.worktreeinclude': '\uFEFF.env.test\r\n# Mine.\r\nconfig/*.json\r\n',
      'config/shared.json': '',
    });
    write(root, Object.fromEntries(ignored.map((name) => [name, ''])));
    expect(await (await freeze(root))(FIND)).toBe(
      './.env.test ./.gitignore ./.worktreeinclude ./a/node_modules/dep.js ./config/local.json ./config/shared.json ./env/pyvenv.cfg\n',
    );
  });

  test.each([
    ['lists it in .worktreeinclude', { '.worktreeinclude': '.env\n' }],
    ['stops ignoring it', { '.gitignore': '' }],
    ['makes an exception of it', { 'app/.gitignore': '!.env\n' }],
  ])('has no .env although the change under review %s', async (_how, change) => {
    const root = repository({ '.gitignore': '.env\n', 'app/main.js': '' });
    git(root, 'switch', '-c', 'change');
    commit(root, change);
    write(root, { 'app/.env': 'KEY=1\n', 'app/draft': 'draft\n' });
    expect(await (await freeze(root))('cat app/draft app/.env 2>/dev/null')).toBe('draft\n');
  });

  test.each(['layer', 'read'])(
    'shows the history of a submodule and of a linked work tree (%s)',
    async (access) => {
      const [main, linked] = [repository({ 'src/a.txt': 'one\n' }), temporaryFolder()];
      addSubmodule(main, 'vendor/sub');
      git(main, 'worktree', 'add', '-b', 'linked', linked);
      git(linked, 'submodule', 'update', '--init');
      for (const root of [main, linked]) {
        write(root, { 'src/a.txt': 'two\n' });
        const run = await freeze(join(root, 'src'));
        const script =
          'pwd; git status --short; git submodule status | grep ^-; git diff | tail -1; git -C ../vendor/sub show --format=%s --stat | head -1';
        expect(await run(script, access)).toBe(`${root}/src\n M a.txt\n+two\nChange\n`);
      }
    },
  );

  test('keeps times, odd names, and files that are too large to copy or cannot be read', async () => {
    const root = repository({ 'old.txt': '', locked: '' });
    writeFileSync(Buffer.concat([Buffer.from(`${root}/caf`), Buffer.of(0xe9)]), 'latin\n');
    commit(root, {});
    utimesSync(join(root, 'old.txt'), 1e9, 1e9);
    write(root, { large: '' });
    truncateSync(join(root, 'large'), 2 ** 30);
    chmodSync(join(root, 'locked'), 0o200);
    const run = await freeze(root);
    expect(await run('stat -c %Y old.txt; stat -c %s large; cat caf?; git ls-files --deleted')).toBe(
      `1000000000\n${2 ** 30}\nlatin\n`,
    );
    expect(statSync(join(root, 'large')).size).toBe(2 ** 30);
  });

  test('has no .env that the base has ignored since the branch began, and no ignored repository', async () => {
    const root = repository({ '.gitignore': 'secrets/\n' });
    git(root, 'branch', 'change');
    commit(root, { '.gitignore': 'secrets/\n.env\n' });
    git(root, 'switch', 'change');
    const secrets = repository({ key: 'KEY=1\n' }, join(root, 'secrets'));
    git(root, 'update-index', '--add', '--cacheinfo', `160000,${git(secrets, 'rev-parse', 'HEAD')},secrets`);
    git(root, 'commit', '--message', 'Link');
    write(root, { '.env': 'KEY=1\n', ':draft': 'draft\n' });
    expect(await (await freeze(root))('cat :draft .env secrets/key 2>/dev/null')).toBe('draft\n');
  });

  test('leaves alone a large file behind a link that has replaced its folder', async () => {
    const [root, outside] = [repository({ 'data/model': '' }), temporaryFolder({ model: '' })];
    truncateSync(join(outside, 'model'), 2 ** 30);
    rmSync(join(root, 'data'), { recursive: true });
    symlinkSync(outside, join(root, 'data'));
    expect(await (await freeze(root))('ls data/ 2>/dev/null')).toBe('');
    expect(statSync(join(outside, 'model')).size).toBe(2 ** 30);
  });

  test('outlasts the folder that it was started in', async () => {
    const root = repository({ 'new/a.txt': 'one\n' });
    const run = await freeze(join(root, 'new'));
    rmSync(join(root, 'new'), { recursive: true });
    expect(await run('cat a.txt')).toBe('one\n');
  });

  test('has the history of a repository in a plain folder, and not its settings', async () => {
    const folder = temporaryFolder();
    git(repository(undefined, join(folder, 'app')), 'remote', 'add', 'origin', 'https://token@example.test');
    expect(await (await freeze(folder))('git -C app log --format=%s; grep -r token@ .')).toBe('Change\n');
  });

  test("is a copy of a plain folder too, without the engine's home", async () => {
    const folder = temporaryFolder({ 'a.txt': 'one\n', 'engine/key': 'secret' });
    const run = await freeze(folder, [join(folder, 'engine')]);
    write(folder, { 'a.txt': 'two\n' });
    expect(await run('cat a.txt engine/key 2>/dev/null')).toBe('one\n');
  });
});

describeSandboxed('the copy of a named commit', () => {
  test('has the change and a bounded history before it', async () => {
    const root = temporaryFolder();
    git(root, 'init', '--initial-branch=main');
    const commits = (branch, count) =>
      `commit refs/heads/${branch}\\ncommitter T <t@example.com> %s +0000\\ndata 0\\n' $(seq ${count})`;
    await shell(`printf '${commits('main', 5100)} | git fast-import --quiet`, root);
    git(root, 'switch', '-c', 'change');
    commit(root, { a: '1' });
    const { workspace } = await inspectWorkspace(root, { env, head: 'change', base: 'main' });
    const options = { user: new UserEnvironment(root, env), hidden: [], sandboxed: true };
    const frozen = await freezeWorkspace(workspace, join(temporaryFolder(), 'frozen'), options);
    const script = 'git rev-list --count HEAD; git diff --name-only main...HEAD';
    expect((await sealedShell(script, { workspace, access: 'layer', frozen })).stdout).toBe('5002\na\n');
  });
});
