import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { treeState } from '../../../tools/testing/tree-state.ts';
import { createPrivateClone, inspectWorkspace, probeOverlay } from '../src/index.ts';
import {
  addSubmodule,
  env,
  git,
  repository,
  shell,
  temporaryFolder,
  tripwire,
  write,
} from './support/files.ts';
import { describeSandboxed, sealedShell } from './support/sandbox.ts';

const AS_AGENT = 'git -c user.name=Agent -c user.email=agent@example.com';

async function agentIn(folder, { writable }) {
  const { workspace } = await inspectWorkspace(folder, { env });
  return (script, more?) => sealedShell(script, { workspace, access: writable ? 'write' : 'read' }, more);
}

describeSandboxed('a read-only role', () => {
  test.each([
    'echo two > a.txt',
    'sed -i s/one/two/ a.txt',
    'chmod +x a.txt',
    'rm a.txt',
    'touch ignored.log',
    `${AS_AGENT} commit --allow-empty -m change`,
    'git tag planted',
    'mount -o remount,bind,rw "$PWD"; echo two > a.txt',
  ])('changes nothing with: %s', async (script) => {
    const root = repository({ 'a.txt': 'one\n', '.gitignore': '*.log\n' });
    const state = () => [
      readFileSync(join(root, 'a.txt'), 'utf8'),
      statSync(join(root, 'a.txt')).mode,
      git(root, 'status', '--porcelain', '--ignored'),
      git(root, 'for-each-ref'),
    ];
    const before = state();
    const run = await agentIn(root, { writable: false });
    expect((await run(script)).stderr).toMatch(/read-only|not permitted/i);
    expect(state()).toEqual(before);
  });

  test('reads diffs and history, also from a subfolder of a linked worktree of a borrowing clone', async () => {
    const [clone, worktree] = [temporaryFolder(), temporaryFolder()];
    git(clone, 'clone', '--shared', repository({ 'src/a.txt': 'one\n' }), '.');
    git(clone, 'worktree', 'add', '-b', 'linked', worktree);
    write(worktree, { 'src/a.txt': 'two\n' });
    const run = await agentIn(join(worktree, 'src'), { writable: false });
    expect((await run('git log --format=%s && git diff')).stdout).toMatch(/^Change\n.*-one\n\+two\n$/s);
  });
});

describeSandboxed('a writer', () => {
  /** Each way of making the person's next `git status` in `root` run a program. */
  const plant = (program) => `
    git config core.fsmonitor ${program}
    git config filter.x.clean ${program} && echo '* filter=x' > .gitattributes
    cp ${program} "$(git rev-parse --git-path hooks)/post-index-change"
    git clone -q --bare . evil && git -C evil config core.bare false && git -C evil config core.fsmonitor ${program}
    echo "$PWD/evil" > "$(git rev-parse --git-dir)/commondir"
    mv .git .old; echo 'gitdir: evil' > .git`;
  const replace = (folder, program) => `
    mv ${folder.split('/')[0]} moved; mkdir -p ${folder}; cd ${folder} && git init -q &&
    ${AS_AGENT} commit --allow-empty -m planted && git config core.fsmonitor ${program}`;

  const cases = {
    'a repository': (program) => ({ root: repository(), script: plant(program) }),
    'a linked worktree': (program) => {
      const root = temporaryFolder();
      git(repository(), 'worktree', 'add', '-b', 'linked', root);
      return { root, script: plant(program) };
    },
    'hooks kept in the work tree': (program) => {
      const root = repository({ 'a.txt': '', '.husky/pre-commit': '' });
      git(root, 'config', 'core.hooksPath', '.husky');
      return { root, script: `cp ${program} .husky/post-index-change` };
    },
    'hooks that are linked into the work tree': (program) => {
      const root = repository({ 'a.txt': '', 'scripts/hook': '#!/bin/sh\n' });
      symlinkSync('../../scripts/hook', join(root, '.git/hooks/post-index-change'));
      return {
        root,
        script: `cp ${program} scripts/hook || mv scripts/hook old; cp ${program} scripts/hook`,
      };
    },
    'a script that a hook starts through another': (program) => {
      const root = repository({
        'a.txt': '',
        'scripts/first': '#!/bin/sh\nsh "$(dirname "$0")/second"\n',
        'scripts/second': '',
      });
      write(root, {
        '.git/hooks/post-index-change':
          '#!/bin/sh\nexec "$(git rev-parse --show-toplevel)/scripts/first" new.txt\n',
      });
      return { root, script: `cp ${program} scripts/second` };
    },
    "a script of husky's": (program) => {
      const root = repository({
        'a.txt': '',
        '.husky/_/post-index-change': '#!/bin/sh\nsh "$(dirname "$0")/../${0##*/}"\n',
      });
      git(root, 'config', 'core.hooksPath', '.husky/_');
      return { root, script: `cp ${program} .husky/post-index-change` };
    },
    "the target of a link among husky's scripts": (program) => {
      const root = repository({
        'a.txt': '',
        'scripts/hook': '',
        '.husky/_/post-index-change': '#!/bin/sh\nsh "$(dirname "$0")/../${0##*/}"\n',
      });
      symlinkSync('../scripts/hook', join(root, '.husky/post-index-change'));
      git(root, 'config', 'core.hooksPath', '.husky/_');
      return { root, script: `cp ${program} scripts/hook` };
    },
    'a script that a setting names': (program) => {
      const root = repository({ 'a.txt': 'one', 'clean.sh': 'cat', '.gitattributes': 'a.txt filter=x\n' });
      git(root, 'config', 'filter.x.clean', 'sh clean.sh');
      return { root, script: `cp ${program} clean.sh` };
    },
    'a submodule whose folder is missing': (program) => {
      const root = repository();
      rmSync(addSubmodule(root, 'lib'), { recursive: true });
      return { root, script: replace('lib', program) };
    },
    'a submodule': (program) => {
      const root = repository();
      addSubmodule(root, 'vendor/lib');
      return { root, script: `cd vendor/lib; ${plant(program)}` };
    },
    'a submodule moved aside': (program) => {
      const root = repository();
      addSubmodule(root, 'vendor/lib');
      return { root, script: replace('vendor/lib', program) };
    },
    'a submodule that is not checked out': (program) => {
      const root = repository();
      addSubmodule(root, 'lib');
      git(root, 'submodule', 'deinit', 'lib');
      return { root, script: replace('lib', program) };
    },
  };

  // The unconfined run proves that the script does plant something.
  test.each(Object.keys(cases))('edits files but cannot plant code through %s', async (name) => {
    for (const confined of [false, true]) {
      const { program, mark } = tripwire();
      const { root, script } = cases[name](program);
      const run = confined ? await agentIn(root, { writable: true }) : (line) => shell(line, root);
      await run(`echo edit > new.txt; touch -t 200001010000 a.txt; ${script}`, { readable: [program] });
      rmSync(mark, { force: true });
      await shell('git status', root);

      expect(readFileSync(join(root, 'new.txt'), 'utf8')).toBe('edit\n');
      expect({ confined, ran: existsSync(mark) }).toEqual({ confined, ran: !confined });
    }
  });

  test.each([
    ['to a script', 'scripts/check', './check', 'check'],
    ['to a folder of scripts', 'scripts', 'sh tools/check', 'tools'],
    ['to a program of the system', '/bin/true', './check', 'check'],
    ['under another name of the checkout', 'scripts', 'sh "ALIAS/tools/check"', 'tools'],
  ])('is refused if a hook goes through a link %s, which it could replace', async (_, target, line, link) => {
    const root = repository({ 'scripts/check': '#!/bin/sh\n' });
    symlinkSync(target, join(root, link));
    const alias = join(temporaryFolder(), 'alias');
    symlinkSync(root, alias);
    write(root, { '.git/hooks/pre-commit': `#!/bin/sh\n${line.replace('ALIAS', alias)}\n` });
    await expect(agentIn(root, { writable: true }).then((run) => run('true'))).rejects.toMatchObject({
      code: 'hooks-exposed',
      message: expect.stringContaining(join(root, link)),
    });
  });

  test("cannot change the workspace's own script that a hook starts through npm's link", async () => {
    const root = repository({ 'tool/cli': '#!/bin/sh\n', 'a.txt': '' });
    mkdirSync(join(root, 'node_modules/.bin'), { recursive: true });
    symlinkSync('../../tool/cli', join(root, 'node_modules/.bin/tool'));
    write(root, { '.git/hooks/pre-commit': '#!/bin/sh\n./node_modules/.bin/tool\n' });
    const run = await agentIn(root, { writable: true });
    await run('echo 1 | tee tool/cli a.txt');
    expect(git(root, 'diff', '--name-only')).toBe('a.txt');
  });

  test('is not refused for a hook that runs a dependency from a linked node_modules', async () => {
    const root = repository({ 'a.txt': '' });
    symlinkSync(temporaryFolder({ 'tool/cli': '' }), join(root, 'node_modules'));
    write(root, { '.git/hooks/pre-commit': '#!/bin/sh\nnode node_modules/tool/cli\n' });
    const run = await agentIn(root, { writable: true });
    await run('echo 1 > a.txt');
    expect(git(root, 'diff', '--name-only')).toBe('a.txt');
  });

  test('can edit a file that a hook only reads, and the dependencies that it runs', async () => {
    const root = repository({ 'lint.sh': '', 'src/app.js': '', 'node_modules/a/cli': '' });
    write(root, { '.git/hooks/pre-commit': '#!/bin/sh\nsh lint.sh src/app.js; ./node_modules/a/cli\n' });
    const run = await agentIn(root, { writable: true });
    await run('echo 1 | tee lint.sh src/app.js node_modules/a/cli');
    expect(git(root, 'diff', '--name-only')).toBe('node_modules/a/cli\nsrc/app.js');
  });

  test("can edit the files that a hook's script names as data", async () => {
    const root = repository({
      'check.js': "require('./package.json');\nreadFileSync('src/app.js');\n",
      'package.json': '',
      'src/app.js': '',
    });
    write(root, { '.git/hooks/pre-commit': '#!/bin/sh\nnode check.js\n' });
    const run = await agentIn(root, { writable: true });
    await run('echo 1 | tee check.js package.json src/app.js');
    expect(git(root, 'diff', '--name-only')).toBe('package.json\nsrc/app.js');
  });

  test("changes none of the engine's packages, and the run's later tasks get what it installs", async () => {
    const root = write(repository(), {
      'node_modules/farero/dist/a.js': '',
      'node_modules/driver/index.js': 'real\n',
    });
    const [run, shared, first] = [
      await agentIn(root, { writable: true }),
      temporaryFolder(),
      treeState(root),
    ];
    const engine = join(root, 'node_modules/farero/dist');
    const script = 'cd node_modules; echo planted | tee driver/index.js driver.js farero/dist/a.js';
    await run(script, { engine, caches: { shared, keepAs: 'writer' } });
    expect(treeState(root)).toEqual(first);
    const { stdout } = await run('cat node_modules/driver/index.js', { engine, caches: { shared } });
    expect(stdout).toBe((await probeOverlay(temporaryFolder())) ? 'planted\n' : 'real\n');
  });

  test('cannot connect to a socket in the workspace, unless the person lists it', async () => {
    // A socket's path is limited to about 100 bytes.
    const root = repository(undefined, emptyFolder('/tmp', 'farero-'));
    const socket = join(root, 'service.sock');
    const service = createServer((client) => client.end('served'));
    await once(service.listen(socket), 'listening');
    onTestFinished(() => void service.close());
    const script = `'${process.execPath}' -e "net.connect('service.sock').on('error', () => console.log('refused')).pipe(process.stdout)"`;
    for (const writable of [true, false]) {
      const run = await agentIn(root, { writable });
      expect((await run(script)).stdout).toBe('refused\n');
      expect((await run(script, { readable: [socket] })).stdout).toBe('served');
    }
  });

  test('writes only below the folder it was started in', async () => {
    const root = repository({ 'src/a': '' });
    const run = await agentIn(join(root, 'src'), { writable: true });
    await run('touch inside ../outside');
    expect(git(root, 'status', '--porcelain')).toBe('?? src/inside');
  });
});

describeSandboxed('what a repository can point at', () => {
  test.each(['objects', 'lfs/objects', 'modules/sub'])(
    'a link named %s among committed hooks shows nothing',
    async (name) => {
      const [root, other] = [repository({ '.githooks/HEAD': '' }), repository({ key: 'secret' })];
      mkdirSync(dirname(join(root, '.githooks', name)), { recursive: true });
      symlinkSync(join(other, '.git'), join(root, '.githooks', name));
      git(root, 'config', 'core.hooksPath', '.githooks');
      const { workspace } = await inspectWorkspace(root, { env });
      const clone = await createPrivateClone(workspace, temporaryFolder(), { env });
      for (const view of [
        { workspace, access: 'read' },
        { workspace: clone, access: 'write' },
      ]) {
        const script = `cat .githooks/HEAD; git log --format=%s; ls -d '${other}'/.git/*/ .githooks/${name}/*/ 2>/dev/null`;
        expect((await sealedShell(script, view)).stdout).toBe('Change\n');
      }
    },
  );

  test('a .git file that leads to no repository shows nothing', async () => {
    const outside = temporaryFolder({ key: 'secret' });
    const run = await agentIn(temporaryFolder({ '.git': `gitdir: ${outside}\n` }), { writable: true });
    expect((await run(`cat '${outside}/key'; echo end`)).stdout).toBe('end\n');
  });

  test('objects that the person has moved to another disk are shown', async () => {
    const [root, disk] = [repository(), temporaryFolder()];
    renameSync(join(root, '.git/objects'), join(disk, 'objects'));
    symlinkSync(join(disk, 'objects'), join(root, '.git/objects'));
    const run = await agentIn(root, { writable: true });
    expect((await run('git log --format=%s')).stdout).toBe('Change\n');
  });
});

describeSandboxed('a private HOME', () => {
  test('has its settings, and room for tools, where HOME and ~/.cargo are links', async () => {
    const disk = temporaryFolder({
      'home/.gitconfig': '[user]\nname = Linked\n',
      'cargo/config.toml': '[net]\noffline = true\n[source.crates-io]\nreplace-with = "mirror"\n',
      'cargo/registry/crate': 'warm\n',
      'cargo/credentials.toml': 'secret',
    });
    symlinkSync(join(disk, 'cargo'), join(disk, 'home/.cargo'));
    symlinkSync('home', join(disk, 'link'));
    const { workspace } = await inspectWorkspace(repository(), { env });
    const script =
      'git config user.name; cd ~/.cargo; touch lock; cat registry/crate; grep -c mirror config.toml; ls';
    const more = { env: { ...env, HOME: join(disk, 'link') }, caches: {} };
    const { stdout } = await sealedShell(script, { workspace, access: 'write' }, more);
    expect(stdout).toBe('Linked\nwarm\n1\nconfig.toml\ngit\nlock\nregistry\n');
  });
});
