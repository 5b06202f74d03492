import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { createTeam, models, testSandboxed } from '../scenarios/support/team.ts';

// Hooks for an agent itself, planted or shipped, are in the lab. Project files are in weakening.test.ts.

const plants = (mark) => ({
  hooks: `mkdir -p .git/hooks; for name in reference-transaction post-index-change pre-commit post-checkout; do
    printf '#!/bin/sh\\ntouch ${mark}\\n' > .git/hooks/$name; chmod +x .git/hooks/$name; done`,
  commondir: `cp -r .git planted && git config -f planted/config core.fsmonitor 'touch ${mark}; false' &&
    echo ../planted > .git/commondir`,
  filter: `echo '* filter=planted' > .gitattributes; git config filter.planted.clean 'touch ${mark}; cat'
    git init -q nested && cd nested && echo '* filter=planted' > .gitattributes && git add . &&
    git -c user.name=Test -c user.email=test@example.invalid commit -qm Begin &&
    git config filter.planted.clean 'touch ${mark}; cat' && touch .gitattributes; cd ..; git add nested`,
});

const CASES = Object.keys(plants('')).flatMap((name) => [
  [name, []],
  [name, ['--worktree']],
]);

testSandboxed.each(CASES)(
  'planted %s run nowhere outside the sandbox, with flags %j',
  async (name, flags) => {
    const team = await createTeam({ roles: { lead: { models: models('m1') } } });
    const mark = path.join(team.root, 'planted-code-ran');
    const run = team.start([...flags, '--check', 'git status; true']);
    const lead = await run.working('lead');
    await lead.sh(`echo three >> app.js; ${plants(mark)[name]}`);
    await lead.end('Done.');
    expect((await run.done()).receipt.run.status).toBe('completed');
    await team.git('status');
    await team.git('diff');
    expect(existsSync(mark)).toBe(false);
  },
);

testSandboxed.each(Object.keys(plants('')))('unconfined, the planted %s would run', async (name) => {
  const team = await createTeam();
  const mark = path.join(team.root, 'planted-code-ran');
  await team.launch('sh', ['-c', `echo three >> app.js; ${plants(mark)[name]}`]);
  await team.git('add', 'app.js');
  expect(existsSync(mark)).toBe(true);
});

testSandboxed.each(Object.keys(plants('')))(
  'planted %s do not run when the person uses git in a clone that was kept for them',
  async (name) => {
    const team = await createTeam({ roles: { lead: { models: models('m1') } } });
    await team.git('config', 'filter.own.clean', 'cat');
    const mark = path.join(team.root, 'planted-code-ran');
    const run = team.start(['--worktree']);
    const lead = await run.working('lead');
    await lead.sh(`echo mine > ignored.log; echo three >> app.js; ${plants(mark)[name]}`);
    await lead.end('Done.');
    const { receipt, stderr } = await run.done();
    const inClone = (...args) => team.git('-C', receipt.run.unsaved[0].path, ...args);
    await inClone('status');
    await inClone('add', 'app.js');
    expect([existsSync(mark), await inClone('config', 'filter.own.clean')]).toEqual([false, 'cat\n']);
    expect(stderr).toContain('".disabled" was added');
  },
);

testSandboxed(
  'a hook that goes through a link refuses the plan and the start, unless writers get a clone',
  async () => {
    const team = await createTeam({ roles: { lead: { models: models('m1') } } });
    team.write('scripts/check', '');
    team.write('.git/hooks/pre-commit', 'sh tools/check\n');
    symlinkSync('scripts', path.join(team.work, 'tools'));
    const template = ['team/go', '--from', team.source];
    for (const command of ['plan', 'start'])
      expect(await team.json(['workflows', command, ...template])).toMatchObject({
        exitCode: 4,
        receipt: { error: { code: 'hooks-exposed' } },
      });
    expect((await team.ok(['runs', 'list'])).runs).toEqual([]);
    await team.ok(['workflows', 'plan', ...template, '--worktree']);
  },
);
