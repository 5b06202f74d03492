import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam, models, SANDBOX_MODES, testSandboxed } from './support/team.ts';

const READER = { lead: { readOnly: true, models: models('m1') } };
const WRITER = { lead: { models: models('m1') } };

/** The person is on `main` with work of their own, and `change` is a colleague's branch. */
async function onMain(roles, change = async () => {}) {
  const team = await createTeam({ roles });
  await change(team);
  await team.git('add', '.');
  await team.git('commit', '--allow-empty', '-m', 'More');
  const commit = (await team.git('rev-parse', 'HEAD')).trim();
  await team.git('switch', 'main');
  team.write('.git/info/exclude', '.env\nnode_modules\ndist\n');
  team.write('staged.txt', 'mine\n');
  await team.git('add', 'staged.txt');
  team.write('app.js', 'mine\n');
  team.write('notes.txt', 'mine\n');
  team.write('.env', 'KEY=mine\n');
  team.write('.worktreeinclude', '.env\n');
  team.write('dist/app.js', 'stale\n');
  team.write('node_modules/left/index.js', 'installed\n');
  const state = async () => [
    await team.git('--no-optional-locks', 'status', '--porcelain', '--branch'),
    await team.git('for-each-ref', 'refs/heads', 'refs/remotes', 'refs/tags'),
    readFileSync(path.join(team.work, '.git/index')),
    readFileSync(path.join(team.work, 'app.js'), 'utf8'),
  ];
  return { ...team, commit, state };
}

const plan = (team, ...flags) => team.json(['workflows', 'plan', 'team/go', '--from', team.source, ...flags]);
const sh = async (agent, script) => (await agent.sh(script)).stdout;
const ownRefs = (team) => team.git('for-each-ref', '--format=%(objectname)', 'refs/farero/runs');

test.each(SANDBOX_MODES)('a reader and a check get the commit alone (sandbox %s)', async (mode) => {
  const team = await onMain(READER, ({ write }) => write('.worktreeinclude', '.env\nnotes.txt\n'));
  const before = await team.state();
  const run = team.start(['--head', 'change', '--sandbox', mode, '--check', 'grep two app.js && touch made']);
  const lead = await run.working('lead');
  expect(lead.prompt).toContain(`the files of commit ${team.commit}`);
  expect(lead.cwd === team.work).toBe(mode !== 'off');
  expect(await sh(lead, 'cat app.js; git rev-parse HEAD; git status --porcelain; LC_ALL=C ls')).toBe(
    `one\ntwo\n${team.commit}\napp.js\n${mode === 'off' ? '' : 'node_modules\n'}`,
  );
  expect(await sh(lead, 'cat .env; git diff --name-only $FARERO_BASE')).toBe('.worktreeinclude\napp.js\n');
  await lead.end('Read.');
  const { exitCode, receipt } = await run.done();
  expect([exitCode, receipt.run.checks[0].status]).toEqual([0, 'passed']);
  expect(receipt.run.plan.workspace).toMatchObject({ head: 'change', commit: team.commit, base: 'main' });
  expect(await team.state()).toEqual(before);
});

test('the commit outlasts its branch and git gc for every later run, until they are pruned', async () => {
  const team = await onMain(READER);
  expect((await plan(team, '--head', 'change')).exitCode).toBe(0);
  expect(await ownRefs(team)).toBe('');
  const started = await team.json([
    ...['workflows', 'start', 'team/go', '--from', team.source, '--head', 'change', '--detach'],
  ]);
  const first = started.receipt.run;
  await (await team.stage.agent('lead')).turn();
  await team.json(['runs', 'pause', first.id]);
  await team.git('branch', '-D', 'change');
  await team.git('reflog', 'expire', '--expire=now', '--all');
  await team.git('gc', '--prune=now');

  for (const args of [['resume'], ['continue', 'More.'], ['rerun']]) {
    const run = team.drive(['runs', args[0], first.id, ...args.slice(1)]);
    const lead = await run.working('lead');
    expect(await sh(lead, 'cat app.js; git rev-parse HEAD')).toBe(`one\ntwo\n${team.commit}\n`);
    await lead.end('Read.');
    expect((await run.done()).exitCode).toBe(0);
  }
  await team.ok(['runs', 'prune', '--keep', '1', '--yes']);
  expect((await ownRefs(team)).match(new RegExp(team.commit, 'g'))).toHaveLength(1);
  await team.ok(['runs', 'prune', '--keep', '0', '--yes']);
  expect(await ownRefs(team)).toBe('');
});

test('pruning lets go of the commit after the linked worktree of its run is gone', async () => {
  const team = await onMain(READER);
  await team.git('worktree', 'add', '--detach', '../linked');
  await team.start(['--head', 'change', '--simulate'], { cwd: path.join(team.root, 'linked') }).done();
  await team.git('worktree', 'remove', '../linked');
  expect(await ownRefs(team)).toContain(team.commit);
  await team.ok(['runs', 'prune', '--keep', '0', '--yes']);
  expect(await ownRefs(team)).toBe('');
});

test('a writer builds on the commit, and its work is applied only where that commit is', async () => {
  const team = await onMain(WRITER);
  await team.git('init', '--bare', '../shared.git');
  await team.git('remote', 'add', 'origin', '../shared.git');
  await team.git('push', 'origin', 'change:theirs');
  const run = team.start(['--head', team.commit]);
  const lead = await run.working('lead');
  expect(await sh(lead, 'echo three >> app.js; LC_ALL=C ls -A')).toBe('.git\n.gitignore\napp.js\n');
  await lead.end('Built.');
  const { id, branches } = (await run.done()).receipt.run;
  expect((await team.git('rev-parse', `${branches[0].branch}^`)).trim()).toBe(team.commit);
  expect((await team.run(['runs', 'changes', id])).stdout).toContain(' two\n+three\n');

  const before = await team.state();
  const { exitCode, receipt } = await team.json(['runs', 'apply', id]);
  expect([exitCode, receipt.error.code, await team.state()]).toEqual([4, 'other-branch', before]);
  const [, push, go] = /its branch \((.*)\), or go there first: (.*) && farero runs apply \w+$/.exec(
    receipt.error.hint,
  );
  await team.launch('sh', ['-c', push]);
  expect(await team.git('-C', '../shared.git', 'show', 'theirs:app.js')).toBe('one\ntwo\nthree\n');
  await team.git('restore', 'app.js');
  await team.launch('sh', ['-c', go]);
  team.write('app.js', 'zero\none\ntwo\n');
  expect(await team.run(['runs', 'apply', id])).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringContaining('began on'),
  });
  expect(readFileSync(path.join(team.work, 'app.js'), 'utf8')).toBe('zero\none\ntwo\nthree\n');
});

testSandboxed("a commit's link does not lead the checkout's dependencies out of the copy", async () => {
  const team = await onMain(READER, ({ root, work }) => {
    mkdirSync(path.join(root, 'elsewhere'));
    symlinkSync(path.join(root, 'elsewhere'), path.join(work, 'web'));
  });
  team.write('web/page.js', '');
  team.write('web/node_modules/left/index.js', 'installed\n');
  const lead = await team.start(['--head', 'change']).working('lead');
  expect(await sh(lead, 'cat node_modules/left/index.js')).toBe('installed\n');
  expect(readdirSync(path.join(team.root, 'elsewhere'))).toEqual([]);
  expect((await plan(team, '--head', 'change', '-C', 'web')).receipt.error.code).toBe('no-workspace');
});

test.each(SANDBOX_MODES)(
  "the person's filters run, and no script of the commit (sandbox %s)",
  async (mode) => {
    const team = await onMain(WRITER, async ({ git, write, root }) => {
      await git('lfs', 'install', '--local');
      await git('config', 'filter.swap.clean', 'tr ab ba');
      await git('config', 'filter.swap.smudge', 'tr ab ba');
      write('.gitattributes', '*.bin filter=lfs\n*.swap filter=swap\n*.txt filter=script\n');
      for (const name of ['here.bin', 'a.swap', 'z.txt']) write(name, 'aab\n');
      write(
        'absent.bin',
        `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`,
      );
      write('filter.sh', `touch ${root}/ran; echo changed\n`);
    });
    await team.git('config', 'filter.script.smudge', 'sh filter.sh');
    const run = team.start(['--head', 'change', '--sandbox', mode]);
    const lead = await run.working('lead');
    expect(await sh(lead, 'cat here.bin a.swap z.txt; tail -n 1 absent.bin; git status --porcelain')).toBe(
      'aab\naab\naab\nsize 9\n',
    );
    expect(existsSync(path.join(team.root, 'ran'))).toBe(false);
    await lead.sh('echo three >> app.js');
    await lead.end('Built.');
    const { branches, unsaved } = (await run.done()).receipt.run;
    expect([branches[0].files, unsaved]).toEqual([['app.js'], []]);
  },
);

test("a submodule is at the commit's version, and a new one does not bring in a private repository", async () => {
  const team = await createTeam({ roles: READER });
  const commitIn = async (folder, text) => {
    team.write(`${folder}/file`, text);
    for (const args of [['init'], ['add', '.'], ['commit', '-m', text]])
      await team.git('-C', folder, ...args);
  };
  await commitIn('lib', 'theirs');
  await commitIn('private', 'secret');
  await team.git('add', 'lib', 'private');
  await team.git('commit', '-m', 'Add two submodules');
  await team.git('switch', 'main');
  await commitIn('lib', 'mine');
  await team.git('add', 'lib');
  const lead = await team.start(['--head', 'change']).working('lead');
  expect(await sh(lead, 'cat lib/file; ls -A private; git status --porcelain')).toBe('theirs');
});

testSandboxed(
  "a writer gets no git-crypt key, and its new secret is encrypted on its follow-up's branch too",
  async () => {
    const team = await onMain(WRITER, async ({ git, write }) => {
      await git('crypt', 'init');
      write('.gitattributes', '*secret filter=git-crypt\n');
      write('secret', 'plain\n');
    });
    for (const start of [
      () => team.start(['--head', 'change']),
      () => team.drive(['runs', 'continue', 'last', 'More.']),
    ]) {
      const run = start();
      const lead = await run.working('lead');
      expect(await sh(lead, 'head -c 9 secret; echo more >> new-secret')).toBe('\0GITCRYPT');
      await lead.end('Built.');
      await run.done();
    }
    const { id, branches } = await team.show();
    expect(branches[0].files).toEqual(['new-secret']);
    expect(await team.git('show', `${branches[0].branch}:new-secret`)).toMatch(/^\0GITCRYPT/);
    expect((await team.run(['runs', 'changes', id])).stdout).toContain('\n+more\n+more\n');
  },
);

test("a writer on a commit can take in a member's work, with its files of Git LFS", async () => {
  const roles = { ...WRITER, builder: { concurrent: true, models: models('m2') } };
  const team = await onMain(roles, async ({ git, write }) => {
    await git('lfs', 'install', '--local');
    write('.gitattributes', '*.bin filter=lfs\n');
    for (const name of ['changed.bin', 'same.bin']) write(name, 'old\n');
  });
  const [store, moved] = [path.join(team.work, '.git/lfs'), path.join(team.root, 'large-disk')];
  renameSync(store, moved);
  symlinkSync(moved, store);
  team.saveSettings({ readable: [path.join(moved, 'objects')] });
  const run = team.start(['--head', 'change']);
  const lead = await run.working('lead');
  await lead.call('delegate_task', { role: 'builder', prompt: 'Build.' });
  await lead.end('Waiting.');
  const builder = await run.working('builder');
  await builder.sh('echo three >> app.js; echo changed > changed.bin; echo new > new.bin');
  await builder.end('Built.');
  const [, apply] = /To take them in, run: (.*)\]/.exec(await lead.turn());
  expect(await lead.sh(`${apply} && cat app.js *.bin`)).toMatchObject({
    stderr: '',
    stdout: 'one\ntwo\nthree\nchanged\nnew\nold\n',
  });
  await lead.end('Done.');
  const files = ['app.js', 'changed.bin', 'new.bin'];
  expect((await run.done()).receipt.run.branches).toMatchObject([{ files }, { files }]);
});

test('a sparse checkout still gives the whole commit', async () => {
  const team = await onMain(READER, ({ write }) => write('far/file', 'far\n'));
  await team.git('sparse-checkout', 'set', 'near');
  const lead = await team.start(['--head', 'change']).working('lead');
  expect(await sh(lead, 'cat far/file; git status --porcelain')).toBe('far\n');
});

test("the rules are the base's, even after it has merged the commit, and --project-ref names others", async () => {
  const team = await createTeam({ roles: READER });
  const commitRules = async (text) => {
    for (const file of ['AGENTS.md', 'app/CLAUDE.md']) team.write(file, `${text} ${file}`);
    await team.git('add', '.');
    await team.git('commit', '-m', text);
  };
  const rules = async (...flags) =>
    (await plan(team, '-C', 'app', ...flags)).receipt.plan.rules?.files.map(Object.values).join(' ');
  await team.git('switch', '-C', 'main');
  await commitRules('Old');
  await team.git('switch', '-C', 'change');
  await commitRules('New');
  const [before, after] = ['Old', 'New'].map(
    (text) => `,AGENTS.md,${text} AGENTS.md app,CLAUDE.md,${text} app/CLAUDE.md`,
  );
  expect([await rules(), await rules('--project-ref', 'main')]).toEqual([undefined, before]);
  expect(await rules('--head', 'change', '--project-ref', 'change')).toBe(after);
  expect(await rules('--head', 'change')).toBe(before);
  await team.git('switch', 'main');
  await team.git('merge', '--no-ff', '-m', 'Merge', 'change');
  expect(await rules('--head', 'change')).toBe(before);
  await team.git('branch', '-m', 'unusual');
  expect(await rules('--head', 'change')).toBe('');
});

test("a review needs a change in the commit, whatever the checkout's own", async () => {
  const team = await onMain(READER);
  const review = (ref) => team.json(['review', '--simulate', '--head', ref]);
  expect((await review('main')).receipt.error.code).toBe('no-change');
  await team.git('reset', '--hard');
  await team.git('clean', '-f');
  expect((await review('change')).receipt.run.plan.workspace.commit).toBe(team.commit);
});

test('the plan names the commit, and what cannot work is refused', async () => {
  const team = await onMain(WRITER);
  const { stdout } = await team.run([
    'workflows',
    'plan',
    'team/go',
    '--from',
    team.source,
    '--head',
    'change',
  ]);
  expect(stdout).toContain(`${team.commit.slice(0, 12)} (change, in place of the checkout's files)`);
  expect(stdout).toContain('(in a private clone)');
  const codeOf = async (...flags) => (await plan(team, ...flags)).receipt.error.code;
  for (const ref of ['absent', '--all', '', 'change:app.js'])
    expect(await codeOf(`--head=${ref}`)).toBe('unknown-ref');
  expect(await codeOf('--head', 'change', '--engine', 'temporal')).toBe('conflicting-flags');
  rmSync(path.join(team.work, '.git'), { recursive: true });
  expect(await codeOf('--head', 'change')).toBe('unknown-ref');
});

testSandboxed.for(Object.entries({ reader: READER, writer: WRITER }))(
  "a commit's code finds its history and its base, and nothing else of the person's git, under a $0",
  async ([, roles]) => {
    const team = await onMain(roles, async ({ git, write }) => {
      await git('crypt', 'init');
      await git('tag', '-a', '-m', 'First', 'v1', 'main');
      write('.gitattributes', 'secret filter=git-crypt diff=git-crypt\n');
      write('secret', 'CANARY encrypted\n');
    });
    team.write('stashed.txt', 'CANARY stashed\n');
    await team.git('stash', '--include-untracked');
    await team.git('switch', '-c', 'unpushed');
    await team.git('commit', '--allow-empty', '-m', 'CANARY unpushed');
    await team.git('gc', '--quiet');
    team.write('staged.txt', 'CANARY staged\n');
    await team.git('add', 'staged.txt');
    const search = 'git cat-file --batch-all-objects --batch | cat - secret | grep -ac CANARY';
    expect((await team.launch('sh', ['-c', search])).stdout.trim()).toBe('3');

    const lead = await team.start(['--head', 'change', '--base', 'main']).working('lead');
    const script = `${search}; ls .git | grep -c crypt; git status --porcelain; git describe --abbrev=0
    git diff --name-only main...HEAD | grep secret; git fsck --no-progress 2>&1`;
    expect(await sh(lead, script)).toBe('0\n0\nv1\nsecret\n');
  },
);

testSandboxed('a review names the large dependencies that were changed under it, and no others', async () => {
  const team = await onMain(READER);
  team.write('.git/info/exclude', 'node_modules\nvendor\n');
  for (const name of ['node_modules/left/large', 'vendor/large']) truncateSync(team.write(name, ''), 2 ** 27);
  const run = team.start(['--head', 'change']);
  const lead = await run.working('lead');
  team.write('node_modules/left/index.js', 'installed again\n');
  await lead.end('Done.');
  expect((await run.done()).stderr).toContain('changed in your checkout during the run: node_modules. ');
});
