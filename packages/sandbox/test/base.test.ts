import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspectWorkspace } from '../src/index.ts';
import { env, git, temporaryFolder } from './support/files.ts';

// A commit's subject is its name here. Each script starts in `up`, whose `main` has m1, and ends in the checkout.
const PRELUDE = `
  export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.com
  export GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.com
  top=$PWD
  c() { for name; do git commit -q --allow-empty -m "$name"; done; }
  branch() { git switch -qc "$@"; }
  on() { git switch -q "$@"; }
  merge() { git merge -q --no-ff -m "merge-$1" "$1"; }
  clone() { git clone -q "$@" "file://$top/\${from:-up}" "$top/work"; cd "$top/work"; }
  bare() { git clone -q --bare . "$top/up.git"; from=up.git; }
  ci() { git init -q "$top/work"; cd "$top/work"; git remote add origin "file://$top/\${from:-up}"; }
  pull() { on --detach "$1"; merge feat; git update-ref refs/pull/1/merge HEAD; on main; }
  fetch_pull() { git fetch -q "$@" origin +refs/pull/1/merge:refs/remotes/pull/1/merge; on --detach pull/1/merge; }
  git init -q -b main up; cd up; c m1`;

const sh = (cwd, script) =>
  execFileSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
const build = (script) => sh(temporaryFolder(), `${PRELUDE}\n{ ${script}\n} >&2; pwd`).trimEnd();

async function baseOf(folder, options = {}) {
  const { workspace, warnings } = await inspectWorkspace(folder, { env, ...options });
  const { base, mergeBase, baseReason } = workspace;
  const subject = (commit) => git(folder, 'log', '-1', '--format=%s', commit);
  const name = /^[\da-f]{40}$/.test(base) ? `commit:${subject(base)}` : base;
  return [[name, mergeBase && subject(mergeBase), baseReason].join(' '), ...warnings].join('\n');
}

const FEATURE = 'branch feat; c f1 f2';
const DEVELOP = 'branch develop; c d1 d2';
const FORK = `clone; git clone -q ../up ../source; git remote add upstream ../source`;

// The script, then the base, the merge base and the reason.
const SHAPES = {
  'main, with no remote': ['c m2', 'main m2 current-branch'],
  'main, with an old develop and master': [
    'git branch develop; git branch master; c m2',
    'main m2 current-branch',
  ],
  'main, all pushed': ['clone', 'origin/main m1 remote-copy'],
  'main, with unpushed commits': ['clone; c m2', 'origin/main m1 remote-copy'],
  'main, behind its remote copy': [
    'clone; git -C ../up commit --allow-empty -m m2; git fetch',
    'origin/main m1 remote-copy',
  ],
  'main, with an unpushed merge of develop': [
    `${DEVELOP}; on main; clone; merge origin/develop`,
    'origin/main m1 remote-copy',
  ],
  'main, in a shallow clone': ['c m2; clone --depth 1', 'origin/main m2 remote-copy'],
  'develop, with main behind it': [
    `${DEVELOP}; on main; clone; on develop; c d3`,
    'origin/develop d2 remote-copy',
  ],
  'develop, with no remote': [DEVELOP, 'main m1 default-branch'],
  'a default branch of another name': [
    'git branch -m stable; bare; clone; c s1',
    'origin/stable m1 remote-copy',
  ],
  'a default branch of another name on a service, beside main': [
    'branch canary; c c1; clone; git remote set-url origin https://example.invalid/app; c c2',
    'origin/canary c1 remote-copy',
  ],
  'a feature of unpushed commits on main': [`clone; c m2; ${FEATURE}`, 'main m2 default-branch'],
  'a feature of unpushed commits on a default branch of another name': [
    `git branch -m stable; clone; c s1; ${FEATURE}`,
    'stable s1 default-branch',
  ],
  'a feature of origin/main, with the local main behind': [
    `clone; git -C ../up commit --allow-empty -m m2; git fetch; branch feat origin/main; c f1`,
    'origin/main m2 default-branch',
  ],
  'a feature of develop': [
    `${DEVELOP}; on main; clone; on develop; ${FEATURE}`,
    'origin/develop d2 default-branch',
  ],
  'a hotfix of main, beside develop': [`${DEVELOP}; on main; c m2; ${FEATURE}`, 'main m2 default-branch'],
  'a feature that has merged main': [
    `${FEATURE}; on main; c m2; on feat; merge main; c f3`,
    'main m2 default-branch',
  ],
  'a feature that has merged both main and develop': [
    `${DEVELOP}; on main; c m2; ${FEATURE}; merge develop`,
    'develop d2 default-branch',
  ],
  'a pushed feature': [`clone; ${FEATURE}; git push -u origin feat; c f3`, 'origin/main m1 default-branch'],
  'a clone of a checkout that is on the feature': [`${FEATURE}; clone`, 'origin/main m1 default-branch'],
  'the same, detached': [`${FEATURE}; clone; on --detach`, 'origin/main m1 default-branch'],
  'the same, renamed': [`${FEATURE}; clone; git branch -m mine`, 'origin/main m1 default-branch'],
  'the same, through a bare copy': [`${FEATURE}; bare; clone`, 'origin/main m1 default-branch'],
  "a feature that is another remote's HEAD": [
    `clone; ${FEATURE}; git clone -q . ../other; git remote add other ../other; git fetch other
     git remote set-head other feat; git branch -u other/feat; c f3`,
    'origin/main m1 default-branch',
  ],
  'a feature pushed under another name': [
    `clone; ${FEATURE}; git push -u origin feat:theirs; c f3`,
    'origin/main m1 default-branch',
  ],
  'a feature that is set to push to what it tracks': [
    `${FEATURE}; on main; clone; branch mine origin/feat; git config push.default upstream`,
    'origin/main m1 default-branch',
  ],
  'a feature that is set to push to main': [
    'clone; branch feat origin/main; c f1; git config push.default upstream',
    'origin/main m1 default-branch',
  ],
  'a stack on a local branch': [`${FEATURE}; branch next --track feat; c n1`, 'feat f2 tracked-branch'],
  'a stack on a remote branch': [
    `clone; ${FEATURE}; git push origin feat; branch next origin/feat; c n1`,
    'origin/feat f2 tracked-branch',
  ],
  'a stack that has moved on to main': [
    `${FEATURE}; branch next --track feat; c n1; on main; merge feat; on next; git rebase -q main`,
    'main merge-feat default-branch',
  ],
  'a fork whose upstream is fresher': [
    `${FORK}; (cd ../source; c m2); git fetch upstream; branch feat --no-track upstream/main; c f1`,
    'upstream/main m2 default-branch',
  ],
  'a fork whose upstream is staler': [
    `${FORK}; git fetch upstream; (cd ../up; c m2); git pull; ${FEATURE}`,
    'origin/main m2 default-branch',
  ],
  'a tie': [`git branch develop; ${FORK}; git fetch upstream; ${FEATURE}`, 'origin/main m1 default-branch'],
  'a tie, with one of them tracked': [
    `${FORK}; git fetch upstream; branch feat upstream/main; c f1`,
    'upstream/main m1 default-branch',
  ],
  'CI, with develop and no origin/HEAD': [
    `git branch -m develop; ${FEATURE}; ci; git fetch; git remote set-head origin -d; on feat`,
    'origin/develop m1 default-branch',
  ],
  'CI, detached': [
    `${DEVELOP}; ${FEATURE}; on main; ci; git fetch; on --detach origin/feat`,
    'origin/develop d2 default-branch',
  ],
  "CI, on a pull request's merge": [
    `${FEATURE}; on main; c m2; pull main; ci; git fetch; fetch_pull`,
    'origin/main m2 default-branch',
  ],
  "CI, on a pull request's merge into a release": [
    `branch release; c r1; ${FEATURE}; pull release; ci; git fetch; fetch_pull`,
    'commit:r1 r1 pull-request',
  ],
  "CI, with two commits of a pull request's merge": [
    `${FEATURE}; on main; c m2; pull main; ci; fetch_pull --depth 2`,
    'commit:m2 m2 pull-request',
  ],
  'a feature that develop has merged': [
    `${DEVELOP}; ${FEATURE}; on develop; c d3; merge feat; c d4; on feat`,
    'develop d2 before-merge',
  ],
  'a feature that develop was fast-forwarded to': [
    `${DEVELOP}; ${FEATURE}; git branch -f develop`,
    'develop d2 before-merge',
  ],
  'a feature that was rebased, then fast-forwarded to': [
    `${FEATURE}; on main; c m2; on feat; git rebase -q main; git branch -f main`,
    'main m2 before-merge',
  ],
  'a new branch of develop': [`${DEVELOP}; branch feat`, 'develop d2 default-branch'],
  'a new branch of develop, which has moved on and been released': [
    `${DEVELOP}; git branch feat; c d3; on main; merge develop; on feat`,
    'develop d2 default-branch',
  ],
  'an unrelated master, and a related develop': [
    `git branch -m develop; on --orphan master; c x1; on develop; ${FEATURE}`,
    'develop m1 default-branch',
  ],
  'a remote with a slash in its name': [
    `clone; git remote rename origin team/eu; ${FEATURE}`,
    'team/eu/main m1 default-branch',
  ],
  'a remote with a dash first': [
    `clone; git remote rename -- origin -x; ${FEATURE}`,
    'refs/remotes/-x/main m1 default-branch',
  ],
  'branches whose names only resemble a default': [
    `clone; ${FEATURE}; git branch dev/mine; git push origin feat:fix/main; c f3`,
    'origin/main m1 default-branch',
  ],
  'tags named like branches': [
    `${FEATURE}; git tag main HEAD~1; git tag develop; git tag feat HEAD~2`,
    'heads/main m1 default-branch',
  ],
};

test.each(Object.entries(SHAPES))('the base of %s', async (_, [script, expected]) => {
  expect(await baseOf(build(script))).toBe(expected);
});

// The script, then the base once the command in the hint has been run.
const FETCHABLE = {
  'a shallow clone of the feature': [`${FEATURE}; clone --depth 1`, 'origin/main m1 default-branch'],
  'a shallow clone of a bare copy on the feature': [
    `${FEATURE}; bare; clone --depth 1`,
    'origin/main m1 default-branch',
  ],
  'a single-branch clone': [
    `${DEVELOP}; ${FEATURE}; clone --single-branch`,
    'origin/develop d2 default-branch',
  ],
  'a shallow clone with the tip of main': [
    `${FEATURE}; on main; c m2; clone --depth 1 -b feat; git fetch --depth 1 origin main:refs/remotes/origin/main`,
    'origin/main m1 default-branch',
  ],
  'a shallow clone whose default branch has another name': [
    `git branch -m stable; ${FEATURE}; on stable; bare; clone --depth 1 -b feat`,
    'origin/stable m1 default-branch',
  ],
  "one commit of a pull request's merge": [
    `${FEATURE}; on main; c m2; pull main; ci; fetch_pull --depth 1`,
    'origin/main m2 default-branch',
  ],
  'a remote whose name a shell would run': [
    `${FEATURE}; on main; bare; clone --depth 1 -b feat; git remote rename -- origin '-$(false);x'`,
    'refs/remotes/-$(false);x/main m1 default-branch',
  ],
};

test.each(Object.entries(FETCHABLE))('%s has no base until it is fetched', async (_, [script, expected]) => {
  const folder = build(script);
  const { workspace, missingBase, warnings } = await inspectWorkspace(folder, { env });
  expect(workspace).not.toHaveProperty('mergeBase');
  expect(warnings).toEqual([`${missingBase.message} ${missingBase.hint}`]);
  sh(folder, /git fetch .*/.exec(missingBase.hint)[0]);
  expect(await baseOf(folder)).toBe(expected);
});

test.each([
  ['git branch -m release', 'no default branch was found'],
  ['clone; on --orphan pages; c p1', 'HEAD shares no history with origin/main'],
])('after `%s` no fetch is offered, since none would help', async (script, problem) => {
  expect((await inspectWorkspace(build(script), { env })).missingBase).toEqual({
    message: `There is no base to compare with: ${problem}.`,
    hint: 'Start a run with --base REF.',
  });
});

test('warns if a shallow clone may hide a nearer base', async () => {
  const folder = build(`${DEVELOP}; ${FEATURE}; on develop; c d3 d4; clone --depth 5 -b feat
    git fetch --depth 1 origin main:refs/remotes/origin/main develop:refs/remotes/origin/develop`);
  const [found, warning] = (await baseOf(folder)).split('\n');
  expect([found, warning]).toEqual([
    'origin/main m1 default-branch',
    expect.stringContaining('origin/develop is nearer'),
  ]);
  sh(folder, /git fetch .*/.exec(warning)[0]);
  expect(await baseOf(folder)).toBe('origin/develop d2 default-branch');
});

test("reading the reflog runs no program of the repository's", async () => {
  const folder = build(`branch feat; tree=$(git write-tree)
    git reset -q "$(printf 'tree %s\\nparent %s\\nauthor T <t> 1 +0000\\ncommitter T <t> 1 +0000\\ngpgsig -----BEGIN PGP SIGNATURE-----\\n x\\n\\nsigned\\n' \\
      $tree $(git rev-parse HEAD) | git hash-object -wt commit --stdin)"; git branch -f main
    printf '#!/bin/sh\\ntouch ../ran\\n' > ../gpg; chmod +x ../gpg
    git config gpg.program ../gpg; git config log.showSignature true`);
  await inspectWorkspace(folder, { env });
  expect(existsSync(join(folder, '../ran'))).toBe(false);
  git(folder, 'log', '-1');
  expect(existsSync(join(folder, '../ran'))).toBe(true);
});

test.each([
  ['main', 'clone', ['for-each-ref']],
  ['a feature', `clone; ${FEATURE}`, ['for-each-ref', 'rev-list']],
])('the base of %s in a plain clone takes few git processes', async (_, script, commands) => {
  const folder = build(script);
  const real = sh(folder, 'command -v git').trimEnd();
  const bin = temporaryFolder({ git: `#!/bin/sh\necho "$1" >> "$0.log"\nexec '${real}' "$@"\n` });
  await inspectWorkspace(folder, { env: { PATH: `${bin}:${env.PATH}` } });
  const always = ['--version', 'branch', 'config', 'ls-files', 'rev-parse'];
  expect(readFileSync(join(bin, 'git.log'), 'utf8').trimEnd().split('\n').sort()).toEqual(
    [...always, ...commands].sort(),
  );
});

describe('a later run', () => {
  async function after(script, change, options = {}) {
    const folder = build(script);
    const { workspace: earlier } = await inspectWorkspace(folder, { env, ...options });
    for (const command of change) git(folder, ...command.split(' '));
    return baseOf(folder, { earlier });
  }
  const MERGE = ['switch main', 'merge --no-ff -m merged feat', 'switch feat'];

  test('keeps the base, though another is nearer now', async () => {
    expect(await after(FEATURE, ['branch develop HEAD~1'])).toBe('main m1 earlier-run');
  });

  test('still sees a change that the base has merged since', async () => {
    expect(await after(FEATURE, MERGE)).toBe('main m1 before-merge');
  });

  test('takes a given base as it is', async () => {
    expect(await after(FEATURE, MERGE, { base: 'main' })).toBe('main f2 given');
  });

  test('does not take pushed commits on main for a merged feature', async () => {
    expect(await after('bare; clone; c m2', ['push'])).toBe('origin/main m2 earlier-run');
  });

  test('detects the base again if it is gone, or shared no history', async () => {
    expect(await after(FEATURE, ['branch -m main trunk'])).toMatch(
      /^trunk m1 default-branch\n.*main, which is gone/,
    );
    const unrelated = `git branch -m old; on --orphan main; c x1; on old; ${FEATURE}`;
    expect(await after(unrelated, ['branch -m old develop'])).toBe('develop m1 default-branch');
  });

  test('claims no reason for the base of a plan that stored none', async () => {
    expect(await baseOf(build(FEATURE), { earlier: { base: 'main' } })).toBe('main m1 earlier-run');
  });
});
