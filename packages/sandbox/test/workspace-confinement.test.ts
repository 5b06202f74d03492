import { existsSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inspectWorkspace } from '../src/index.ts';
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

  test('writes only below the folder it was started in', async () => {
    const root = repository({ 'src/a': '' });
    const run = await agentIn(join(root, 'src'), { writable: true });
    await run('touch inside ../outside');
    expect(git(root, 'status', '--porcelain')).toBe('?? src/inside');
  });
});
