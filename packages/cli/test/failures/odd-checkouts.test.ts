import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { collect, createRepository, createTeam, PANEL, SANDBOX_MODES } from '../scenarios/support/team.ts';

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

/** Checkouts that a copy could easily get wrong. */
const HARD_TO_COPY = {
  'odd names, modes and links': async (team) => {
    await createRepository(team);
    const make = `for name in "$(printf 'caf\\351')" "$(printf 'two\\nlines')" -rf 'a,b:c\\d' '*' ' '; do
      mkdir "./$name.d" && echo x > "./$name.d/$name" && echo y > "./$name" && git --literal-pathspecs add "./$name"; done
      chmod +x app.js && ln -s app.js link && ln -s nowhere broken && ln -s . loop`;
    expect((await team.launch('sh', ['-ec', make])).exitCode).toBe(0);
  },
  'a comma, a colon and a backslash in its path and that of the home folder': async (team) => {
    await createRepository(team);
    const [cwd, home] = ['a,b:c\\d', 'e,f:g\\h'].map((name) => path.join(team.root, name));
    await team.launch('cp', ['-a', '.', cwd]);
    team.saveSettings({}, home);
    return { cwd, env: { FARERO_HOME: home } };
  },
  'a merge in conflict': async (team) => {
    await createRepository(team);
    await team.git('switch', '-c', 'other', 'main');
    team.write('app.js', 'one\ndos\n');
    await team.git('commit', '-am', 'Add another line');
    await expect(team.git('merge', 'change')).rejects.toThrow();
  },
  'a sparse checkout, from a subfolder': async (team) => {
    await createRepository(team);
    for (const name of ['kept', 'left']) team.write(`${name}/file`, name);
    await team.git('add', '.');
    await team.git('commit', '-m', 'Add two folders');
    await team.git('sparse-checkout', 'set', '--sparse-index', 'kept');
    return { cwd: path.join(team.work, 'kept') };
  },
  'a file in place of a folder, and staged and deleted files': async (team) => {
    await createRepository(team);
    for (const name of ['folder/file', 'deleted', 'renamed']) team.write(name, name);
    await team.git('add', '.');
    await team.git('commit', '-m', 'Add files');
    await team.launch('sh', [
      '-c',
      'rm -r folder deleted; echo x | tee folder intended; git add -N intended; git mv renamed new',
    ]);
  },
};

const LOOK = `git status --porcelain; git diff HEAD; git log --format=%s; git branch --show-current
  find . -name .git -prune -o -name .farero -prune -o -type l -printf '%p %l\\n' -o -type f -printf '%p %m %s\\n' | sort`;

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

  const all = { ...CHECKOUTS, ...HARD_TO_COPY };
  test.each(Object.keys(all))('a run with no writer sees what the person saw, with %s', async (name) => {
    const team = await createTeam({ repository: false, roles: { lead: { ...PANEL.lead, readOnly: true } } });
    const options = await all[name](team);
    const outside = (await team.launch('sh', ['-c', LOOK], options)).stdout;
    expect(outside).toMatch(/^\.\/(app\.js|file) /m);
    const run = team.start(['--sandbox', mode], options);
    const lead = await run.working('lead');
    team.write(path.join(options?.cwd ?? '.', 'later'), 'x');
    const lines = (text) => text.split('\n').filter((line) => !line.includes('.farero'));
    expect(lines((await lead.sh(LOOK)).stdout)).toEqual(lines(outside));
    await lead.end('Done.');
    expect((await run.done()).exitCode).toBe(0);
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
