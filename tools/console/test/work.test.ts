// What the console reads of a run's work, without a browser.
import { renameSync } from 'node:fs';
import { openFrontEnd } from '@farero/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { createTeam, models } from '../../../packages/cli/test/scenarios/support/team.ts';

const finding = (file) => ({ file, line: 1, severity: 'low', title: 'Wrong', detail: 'It breaks.' });

function openRuns(team) {
  const farero = openFrontEnd({ home: team.home, cwd: team.work });
  onTestFinished(() => farero.close());
  const { runs } = farero;
  return {
    runs,
    state: async (id) => runs.workState(await runs.show(id)),
    files: async (id) => (await runs.openDiff(await runs.show(id))).files,
  };
}

/** Has the lead of a run do `work`, and gives the run's id. */
async function lead(run, work) {
  const agent = await run.working('lead');
  await work(agent);
  await agent.end('Done.');
  return (await run.done()).receipt.run.id;
}

test('names that read alike are both listed, and a follow-up that is applied counts for the run before it', async () => {
  const team = await createTeam();
  const { runs, state, files } = openRuns(team);
  const first = await lead(team.start(['--worktree']), (agent) =>
    agent.sh(String.raw`touch "$(printf 'n\351')" "$(printf 'n\350')"`),
  );
  expect((await files(first)).map(({ path }) => path)).toEqual(['n\ufffd', 'n\ufffd']);
  const second = await lead(team.drive(['runs', 'continue', first, 'More.']), (agent) =>
    agent.sh('touch more'),
  );
  await runs.apply(second);
  expect(await state(first)).toMatchObject({ canUndo: false, appliedWith: [second] });
});

test("each member's change of one file names its branch", async () => {
  const member = { instructions: 'Build.', concurrent: true, models: models('m2') };
  const team = await createTeam({
    roles: { lead: { instructions: 'Lead.', readOnly: true, models: models('m1') }, member },
  });
  const run = team.start();
  const id = await lead(run, async (agent) => {
    for (const word of ['a', 'b']) {
      await agent.delegate('member');
      const writer = await run.working('member');
      await writer.sh(`echo ${word} >> app.js`);
      await writer.end('Done.');
      await agent.call('list_delegations', { wait: true });
    }
  });
  const listed = await openRuns(team).files(id);
  expect(listed.map(({ path }) => path)).toEqual(['app.js', 'app.js']);
  expect(new Set(listed.map(({ branch }) => branch)).size).toBe(2);
});

test('a writer that was killed has an unfinished round, and its changes outlast the checkout', async () => {
  const team = await createTeam();
  const { state, files } = openRuns(team);
  const run = team.start(['--findings']);
  await run.working('lead');
  run.kill('SIGKILL');
  await run.ended;
  expect(await state('last')).toMatchObject({ unfinished: 'round', canApply: false });

  const id = await lead(team.drive(['runs', 'resume', 'last']), async (agent) => {
    await agent.sh('echo new > new.js');
    await agent.call('report_finding', finding('app.js'));
  });
  renameSync(team.work, `${team.work}-moved`);
  expect(await files(id)).toMatchObject([
    { path: 'app.js', change: 'unknown' },
    { path: 'new.js', change: 'added' },
  ]);
});

test('a review of uncommitted work lists a moved submodule, and blames no conversion of line ends', async () => {
  const team = await createTeam();
  team.write('.gitattributes', '*.bat text eol=crlf\n');
  team.write('run.bat', 'a\r\n');
  await team.git('init', 'sub');
  await team.git('-C', 'sub', 'commit', '--allow-empty', '-m', 'One');
  await team.git('add', '.');
  await team.git('commit', '-m', 'More');
  await team.git('-C', 'sub', 'commit', '--allow-empty', '-m', 'Two');
  team.write('run.bat', 'a\r\nb\r\n');
  const id = await lead(team.start(['--findings', '--read-only', '--base', 'HEAD']), () => {});
  const { runs } = openRuns(team);
  const diff = await runs.openDiff(await runs.show(id));
  expect(diff.files.map(({ path }) => path)).toEqual(['run.bat', 'sub']);
  expect(await diff.read(diff.files[0].key, {})).toMatchObject({ notes: [], added: 1, removed: 0 });
});

test('a review shows its uncommitted files as they were, after they are edited and committed', async () => {
  const team = await createTeam();
  const lines = (word) => `${word}\n`.repeat(20);
  const commit = async () => {
    await team.git('add', '.');
    await team.git('commit', '-m', 'More');
  };
  for (const name of ['edited', 'gone', 'old']) team.write(name, lines(name));
  await commit();
  for (const name of ['added', 'dropped']) team.write(name, lines(name));
  await commit();
  await team.git('mv', 'old', 'new');
  await team.git('rm', 'gone', 'dropped');
  for (const name of ['added', 'edited', 'untracked']) team.write(name, `${lines(name)}reviewed\n`);
  const id = await lead(team.start(['--findings', '--read-only', '--base', 'HEAD~1']), () => {});
  for (const name of ['added', 'edited', 'untracked', 'later']) team.write(name, 'later\n');
  await commit();

  const { runs } = openRuns(team);
  const diff = await runs.openDiff(await runs.show(id));
  const shown = [];
  for (const { key, path, change } of diff.files) {
    const { added, removed } = await diff.read(key, {});
    shown.push(`${change} ${path} +${added} -${removed}`);
  }
  expect(shown).toEqual([
    'added added +21 -0',
    'modified edited +1 -0',
    'deleted gone +0 -20',
    'renamed new +0 -0',
    'added untracked +21 -0',
  ]);
});
