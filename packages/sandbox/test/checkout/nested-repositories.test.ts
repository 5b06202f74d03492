import { existsSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { endCutRound, endRound, readLocked } from '../../src/index.ts';
import { commit, git, repository, shell, temporaryFolder, tripwire, write } from '../support/files.ts';
import { describeSandboxed, sealedShell } from '../support/sandbox.ts';
import { openRecord } from './support.ts';

const COMMIT = 'git -c user.name=Agent -c user.email=agent@example.com commit -q';

/** Each makes `git status` in the folder `at` run the program `$P`. */
const PLANTS = {
  'a setting': 'git init -q at; git -C at config core.fsmonitor $P',
  'a hook': 'git init -q at; touch at/a; git -C at add a; cp $P at/.git/hooks/post-index-change',
  'an included file': `git init -q at; git config -f at/more core.fsmonitor $P; git -C at config include.path ../more`,
  'a folder shaped like a git directory': `git init -q --bare at; cd at; mkdir tree; git config core.bare false
    git config core.worktree tree; git config core.fsmonitor $P`,
  'a .git file': `git init -q --separate-git-dir data at; git -C at config core.fsmonitor $P`,
  'a .git link': `git init -q at; git -C at config core.fsmonitor $P; mv at/.git data; ln -s ../data at/.git`,
  'a common directory with no HEAD': `git init -q at; git -C at config core.fsmonitor $P; mv at/.git data; mkdir at/.git
    mv data/HEAD at/.git; echo ../../data >at/.git/commondir`,
  'a git directory among what tools rebuild': `mkdir node_modules; git init -q --separate-git-dir node_modules/data at
    git -C at config core.fsmonitor $P`,
  "a pointer to the person's repository, whose hooks are named from the work tree": `mkdir -p at/hooks; cp a.txt at
    echo 'gitdir: ../.git' >at/.git; cp $P at/hooks/post-index-change`,
};

/** Begins a round, and returns once a write would count as part of it: a file system's clock moves in steps. */
async function beginIn(top) {
  const run = await openRecord(top, { sandboxed: true });
  await run.begin();
  const [began, probe] = [Date.now(), join(temporaryFolder(), 'probe')];
  do writeFileSync(probe, 'tick');
  while (statSync(probe).ctimeMs <= began);
  return run;
}

async function runsProgram({ mark }, folder) {
  rmSync(mark, { force: true });
  await shell('git status', folder);
  return existsSync(mark);
}

test.each(Object.keys(PLANTS))("a writer's repository runs no program through %s", async (name) => {
  const [top, wire] = [repository(), tripwire()];
  git(top, 'config', 'core.hooksPath', 'hooks');
  const run = await beginIn(top);
  await shell(`P=${wire.program}; ${PLANTS[name]}`, top);
  expect(await runsProgram(wire, join(top, 'at'))).toBe(true);

  expect(await endRound(run.record)).not.toEqual([]);
  await shell('touch -t 200001010000 at/a at/a.txt', top);
  expect(await runsProgram(wire, join(top, 'at'))).toBe(false);
});

test('a repository among the hooks of another is disarmed too', async () => {
  const [top, wire] = [repository(), tripwire()];
  const run = await openRecord(top, { sandboxed: true });
  await run.round(`git init -q outer; cd outer/.git/hooks; P=${wire.program}; ${PLANTS['a .git file']}`);
  const at = join(top, 'outer/.git/hooks.disabled/at');
  await shell('echo "gitdir: ../data" >.git', at);
  expect(await runsProgram(wire, at)).toBe(false);
});

test('a new project keeps its history and plain settings, also after a crash', async () => {
  const [top, wire] = [temporaryFolder(), tripwire()];
  const run = await beginIn(top);
  const script = `git init -q; git config user.name Agent; ${COMMIT} --allow-empty -m First; git init -q plain
    git worktree add -q linked; git config core.fsmonitor ${wire.program}`;
  await shell(script, top);
  await endCutRound(run.record);

  expect(await runsProgram(wire, top)).toBe(false);
  expect((await shell('git config user.name; git -C linked log --format=%s', top)).stdout).toBe(
    'Agent\nFirst\n',
  );
  expect((await run.changed()).filter((line) => line.includes('.disabled'))).toEqual([
    'added .git/config.disabled',
  ]);
});

test("the person's own repositories and new work trees are left as they are", async () => {
  const top = repository({
    'fixture.git/HEAD': 'ref: refs/heads/main\n',
    'fixture.git/objects/a': '',
    'fixture.git/refs/a': '',
    'fixture.git/hooks/update': '',
  });
  for (const name of ['inner', 'node_modules/a'])
    git(repository(undefined, join(top, name)), 'config', 'alias.s', 'status');
  const run = await beginIn(top);
  git(join(top, 'inner'), 'config', 'alias.l', 'log');
  git(top, 'worktree', 'add', '--no-checkout', 'trees/new');
  git(top, 'submodule', 'add', repository(), 'sub');
  expect(await endRound(run.record)).toEqual([]);
});

test("a look into a tool's repository, and folders that only have git's names, disarm nothing", async () => {
  const top = repository({ 'src/HEAD/a': '', 'src/objects/a': '', 'src/refs/a': '', 'src/hooks/a': '' });
  git(repository(undefined, join(top, 'node_modules/a')), 'config', 'alias.s', 'status');
  const run = await beginIn(top);
  await shell('touch src/hooks/b; cd node_modules/a; touch a.txt; git status', top);
  expect(await endRound(run.record)).toEqual([]);
});

test.each([
  ['moved into place', 'mv at/data at/.git'],
  ['given its HEAD', 'mv HEAD at/.git'],
])('settings that were there before are disarmed when their folder is %s', async (_, script) => {
  const [top, wire] = [repository(), tripwire()];
  const hide = script.includes('HEAD') ? 'mv at/.git/HEAD .' : 'mv at/.git at/data';
  const modules = write(join(top, 'node_modules'), {});
  await shell(`P=${wire.program}; ${PLANTS['a setting']}; ${hide}`, modules);
  const run = await beginIn(top);
  await shell(script, modules);
  expect(await endRound(run.record)).toEqual(['node_modules/at/.git/config']);
});

test.runIf(process.platform === 'linux')(
  'a repository whose name no sandbox can lock is disarmed',
  async () => {
    const top = repository();
    const enter = `mkdir -p "$(printf '\\377')"; cd "$(printf '\\377')"`;
    await shell(`${enter}; git init -q`, top);
    const run = await beginIn(top);
    await shell(`${enter}; git config core.fsmonitor program`, top);
    expect(await endRound(run.record)).toHaveLength(1);
  },
);

test('undo leaves what the person commits in an untracked repository during a round', async () => {
  const top = repository();
  const inner = write(repository(undefined, join(top, 'site')), { draft: 'mine' });
  const run = await beginIn(top);
  const id = commit(inner, {});
  write(top, { 'a.txt': 'writer' });
  await endRound(run.record);
  expect(await run.changed()).toEqual(['modified a.txt']);
  await run.undo();
  expect(git(inner, 'rev-parse', 'HEAD')).toBe(id);
});

describeSandboxed("a writer in the person's checkout", () => {
  test('starts beside a linked work tree, though the hooks folder is a link', async () => {
    const top = repository({ 'hooks/pre-commit': '#!/bin/sh\n' });
    rmSync(join(top, '.git/hooks'), { recursive: true });
    symlinkSync('../hooks', join(top, '.git/hooks'));
    git(top, 'worktree', 'add', 'trees/other');
    const { record } = await beginIn(top);
    const view = { workspace: record.workspace, access: 'write', locked: await readLocked(record) };
    await sealedShell('echo edit | tee new hooks/pre-commit', view);
    expect(git(top, 'status', '--short')).toBe('?? new\n?? trees/');
  });

  test('edits the files of an untracked repository, but not its settings or hooks', async () => {
    const [top, wire] = [temporaryFolder(), tripwire()];
    const inner = repository({ 'a.txt': '', 'hooks/README': '' }, join(top, 'repos/inner'));
    git(inner, 'config', 'core.hooksPath', 'hooks');
    const run = await beginIn(top);
    const view = { workspace: run.record.workspace, access: 'write', locked: await readLocked(run.record) };
    const script = `cd repos/inner; echo edit >new; touch -t 200001010000 a.txt; git config core.fsmonitor ${wire.program}
      cp ${wire.program} hooks/post-index-change; mv .git old; mv ../inner ../moved; git log --format=%s`;
    expect((await sealedShell(script, view, { readable: [wire.program] })).stdout).toBe('Change\n');
    expect(await runsProgram(wire, inner)).toBe(false);
    expect(git(inner, 'status', '--short')).toBe('?? new');
  });
});
