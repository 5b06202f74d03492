import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { collect, createTeam, models } from './support/team.ts';

const roles = {
  lead: { models: models('m1') },
  builder: { concurrent: true, delegation: true, models: models('m2') },
  helper: { concurrent: true, models: models('m3') },
};
const read = (team, file) => readFileSync(path.join(team.work, file), 'utf8');

test.each([[[]], [['--worktree']]])(
  "a parent applies a member's files of Git LFS and git-crypt: %j",
  async (flags) => {
    const team = await createTeam({ roles });
    await team.git('lfs', 'install', '--local');
    await team.launch('git-crypt', ['init']);
    team.write('.gitattributes', '*.bin filter=lfs -text\n*.key filter=git-crypt\n');
    for (const file of ['a.bin', 'a.key']) team.write(file, 'one\n');
    await team.git('add', '.');
    await team.git('commit', '-m', 'Filter');
    const run = team.start(flags);
    const lead = await run.working('lead');
    await lead.delegate('builder');
    const builder = await run.working('t2');
    const edit = 'git status --short; echo two | tee -a a.bin a.key new.bin > new.key';
    expect(await builder.sh(edit)).toMatchObject({ ok: true, stdout: '' });
    await builder.end('Built.');
    const { apply } = (await collect(lead, 1)).t2.changes;
    expect(await lead.sh(`${apply} && cat a.bin a.key new.bin new.key`)).toMatchObject({
      stdout: 'one\ntwo\none\ntwo\ntwo\ntwo\n',
    });

    await lead.delegate('builder');
    const second = await run.working('t3');
    await second.sh(
      `printf '*.x filter=lfs\\n*.y filter=git-crypt\\n' >> .gitattributes; echo new | tee 'a b.x' > a.y`,
    );
    await second.end('Tracked more.');
    let ended = {};
    while (!ended.t3) ended = await collect(lead, 1);
    expect((await lead.sh(`${ended.t3.changes.apply} && cat 'a b.x' a.y`)).stdout).toBe('new\nnew\n');
    await lead.end('Done.');
    const { branches, unsaved } = (await run.done()).receipt.run;
    expect([branches.find(({ task }) => task === 't2').files, unsaved]).toEqual([
      ['a.bin', 'a.key', 'new.bin', 'new.key'],
      [],
    ]);
  },
);

test("a finished task's files go, and are back when it is continued, also after a crash", async () => {
  const team = await createTeam({ roles });
  team.write('.git/info/exclude', 'node_modules/\n');
  team.write('notes.txt', 'mine\n');
  const first = team.start([
    '--setup',
    'mkdir -p node_modules; echo dep > node_modules/x; echo setup >> app.js',
  ]);
  const lead = await first.working('lead');
  await lead.delegate('builder');
  const builder = await first.working('t2');
  await builder.sh('echo built > built.txt');
  await builder.delegate('helper');
  const helper = await first.working('t3');
  await helper.sh('echo result > ignored.log');
  await helper.end('See ignored.log.');
  expect((await collect(builder, 1)).t3.unsaved).toBe('Ignored files were written: ignored.log.');
  await builder.end('Built.');
  const { apply } = (await collect(lead, 1)).t2.changes;
  await lead.sh(apply);
  // A new agent starts only once the writers before it have left.
  await lead.delegate('helper');
  await (await first.working('t4')).end('Nothing.');
  await collect(lead, 1);
  expect(readdirSync(builder.cwd)).toEqual(['.git']);
  first.kill('SIGKILL');
  await first.ended;

  const run = team.drive(['runs', 'resume', 'last']);
  const resumed = await run.working('lead');
  await resumed.call('delegate_task', { role: 'builder', prompt: 'More.', continue: 't2' });
  const again = await run.working('t5');
  const { stdout } = await again.sh('cat app.js built.txt node_modules/x; echo more >> notes.txt');
  expect([again.cwd, stdout]).toEqual([builder.cwd, 'one\ntwo\nsetup\nbuilt\ndep\n']);
  await again.end('Added.');
  let ended = {};
  while (!ended.t5) ended = await collect(resumed, 1);
  await resumed.sh(ended.t5.changes.increment.apply);
  expect([read(team, 'built.txt'), read(team, 'notes.txt')]).toEqual(['built\n', 'mine\nmore\n']);
  await resumed.end('Done.');

  const { branches, unsaved, summary } = (await run.done()).receipt.run;
  expect(branches).toMatchObject([{ files: ['built.txt', 'notes.txt'], uncarried: ['notes.txt'] }]);
  expect(summary.join('\n')).toMatch(/Only runs apply brings these.*: notes\.txt/);
  expect(unsaved).toMatchObject([{ task: 't3', path: helper.cwd }]);
  expect(await team.git('-C', helper.cwd, 'show', 'HEAD:app.js')).toBe('one\ntwo\n');
  expect(existsSync(path.join(helper.cwd, 'ignored.log'))).toBe(true);
});

test('what a second --setup did before a kill is undone, and what the person wrote later stays', async () => {
  const team = await createTeam({ roles });
  team.write('.git/info/exclude', 'node_modules/\nhold\n');
  const setup =
    'mkdir -p node_modules; if [ -e hold ]; then echo setup | tee -a app.js made; exec sleep 600; fi';
  const first = team.start(['--setup', setup]);
  const lead = await first.working('lead');
  await lead.delegate('builder');
  const builder = await first.working('t2');
  await builder.sh('echo built > built.txt');
  await builder.end('Built.');
  await collect(lead, 1);
  const inClone = (name) => path.join(builder.cwd, name);
  await expect.poll(() => readdirSync(builder.cwd)).toEqual(['.git']);
  writeFileSync(inClone('hold'), '');
  await lead.call('delegate_task', { role: 'builder', prompt: 'More.', continue: 't2' });
  await expect
    .poll(() => existsSync(inClone('made')) && readFileSync(inClone('made'), 'utf8'))
    .toBe('setup\n');
  first.kill('SIGKILL');
  await first.ended;

  rmSync(inClone('hold'));
  // For a second after the last heartbeat, a write could still be the command's.
  const heartbeat = statSync(inClone('../parked/before-setup.json')).mtimeMs;
  const writeMine = () => (writeFileSync(inClone('mine'), 'mine\n'), statSync(inClone('mine')).ctimeMs);
  await expect.poll(writeMine).toBeGreaterThan(heartbeat + 1000);
  const again = await team.drive(['runs', 'resume', 'last']).working('t3');
  expect((await again.sh('git status --short')).stdout).toBe('?? built.txt\n?? mine\n');
});

test('the work is credited to the roles that may write, and hooks that did not run are named', async () => {
  const team = await createTeam({
    roles: { lead: { readOnly: true, models: models('m1') }, builder: { models: models('m2') } },
  });
  await team.launch('sh', ['-c', 'echo "exit 1" > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit']);
  const run = team.start(['--worktree']);
  const lead = await run.working('lead');
  await lead.delegate('builder');
  const builder = await run.working('builder');
  await builder.sh('echo three >> app.js');
  await builder.end('Built.');
  await collect(lead, 1);
  await lead.end('Done.');
  const { id, summary } = (await run.done()).receipt.run;
  expect(await team.git('log', '-1', '--format=%s', `farero/${id}`)).toBe(
    `Work of team/builder in run ${id}\n`,
  );
  expect(summary).toContain(`Branch farero/${id} has the work of team/builder: app.js`);
  expect(summary).toContain("  farero did not run the repository's commit hooks: pre-commit");
});
