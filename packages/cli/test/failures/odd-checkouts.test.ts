import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { collect, createRepository, createTeam, SANDBOX_MODES } from '../scenarios/support/team.ts';

// Each makes a checkout whose app.js has the line "two", and gives the options that start a run in it.
// All of them lie under the temporary folder, which the sandbox replaces.
const CHECKOUTS = {
  'no repository': ({ write }) => void write('app.js', 'two\n'),
  'no commit yet': async ({ git, write }) => {
    await git('init');
    write('app.js', 'two\n');
  },
  'a detached HEAD': async (team) => {
    await createRepository(team);
    await team.git('switch', '--detach');
  },
  'a shallow clone': async (team) => {
    await createRepository(team);
    await team.git('clone', '--depth=1', `file://${team.work}`, '../shallow');
    return { cwd: path.join(team.root, 'shallow') };
  },
  'a linked worktree, with spaces and accents in its path': async (team) => {
    await createRepository(team);
    await team.git('worktree', 'add', '-b', 'año', '../año nuevo');
    return { cwd: path.join(team.root, 'año nuevo') };
  },
  submodules: async (team) => {
    await createRepository(team);
    await team.git('clone', '.', '../library');
    await team.git('-c', 'protocol.file.allow=always', 'submodule', 'add', path.join(team.root, 'library'));
    await team.git('commit', '-m', 'Add a submodule');
  },
  'the home folder inside it': async (team) => {
    await createRepository(team);
    const home = path.join(team.work, '.farero');
    team.saveSettings({}, home);
    return { env: { FARERO_HOME: home } };
  },
};

describe.each(SANDBOX_MODES)('sandbox %s', (mode) => {
  test.each(Object.keys(CHECKOUTS))('a run works with %s', async (name) => {
    const team = await createTeam({ repository: false });
    const run = team.start(['--sandbox', mode], await CHECKOUTS[name](team));
    const lead = await run.working('lead');
    await lead.delegate('reviewer');
    const reviewer = await run.working('reviewer');
    expect((await reviewer.sh('cat app.js')).stdout).toContain('two');
    expect((await reviewer.sh('git status')).ok).toBe(name !== 'no repository');
    expect((await reviewer.sh('cat .farero/settings.json')).ok).toBe(false);
    await reviewer.end('Fine.');
    await collect(lead, 1);
    await lead.sh('echo x > new.js');
    await lead.end('Done.');
    expect((await run.done()).receipt.run).toMatchObject({
      status: 'completed',
      violations: [],
      changes: { files: ['new.js'] },
    });
  });
});

test('a base that does not exist, or a workspace in the home folder, is refused before any agent starts', async () => {
  const team = await createTeam();
  expect(await team.start(['--base', 'mian']).done()).toMatchObject({
    exitCode: 2,
    receipt: { error: { code: 'unknown-base' } },
  });
  const cwd = path.join(team.home, 'work');
  mkdirSync(cwd);
  expect(await team.start([], { cwd }).done()).toMatchObject({
    exitCode: 4,
    receipt: { error: { code: 'workspace-in-home' } },
  });
  expect([team.stage.agents, (await team.ok(['runs', 'list'])).runs]).toEqual([[], []]);
});
