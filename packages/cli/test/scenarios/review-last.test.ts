import { expect, test } from 'vitest';
import { createTeam, manifest, models, SANDBOX_MODES } from './support/team.ts';

const ROLES = {
  lead: { instructions: 'Lead.', readOnly: true, models: models('m1') },
  builder: { instructions: 'Build.', models: models('m2') },
  reviewer: { instructions: 'Review.', readOnly: true, models: models('m3') },
};

async function createBuild({ roles = ROLES, ...options } = {}) {
  const team = await createTeam();
  const { extensions, ...rest } = manifest(roles);
  const workflows = { go: { reviewLast: ['reviewer'], worktree: true, ...options } };
  team.write('../team/plugin.json', {
    ...rest,
    extensions: { ...extensions, 'dev.farero-workflows': { workflows } },
  });
  return team;
}

/** Has a member do `work`, and waits until the lead is woken with its report. */
async function assign(run, lead, role, work = () => {}) {
  await lead.delegate(role);
  await lead.end('Waiting.');
  const member = await run.working(role);
  await work(member);
  await member.end('Done.');
  await lead.turn();
  return member;
}

const sentBack = async (lead) => (await lead.end('Finished.'), lead.turn());

test.each(SANDBOX_MODES)(
  'a review that came before the last write does not count (sandbox %s)',
  async (mode) => {
    const team = await createBuild();
    const began = (await team.git('rev-parse', 'HEAD')).trim();
    const run = team.start(['--sandbox', mode, '--check', 'test -f app.js']);
    const lead = await run.working('lead');
    const builder = await assign(run, lead, 'builder', (agent) => agent.sh('echo three >> app.js'));
    const finding = { file: 'app.js', line: 3, severity: 'high', title: 'Wrong', detail: 'It is.' };
    let shown;
    const reviewer = await assign(run, lead, 'reviewer', async (agent) => {
      shown = await agent.sh(/`(git diff \w+ \w+)`/.exec(agent.prompt)[1]);
      await agent.call('report_finding', finding);
    });
    expect(builder.prompt).toContain('must pass: test -f app.js');
    expect(reviewer.prompt).toContain(`began from commit ${began}`);
    expect(shown.stdout).toMatch(/^ two\n\+three$/m);
    expect(await sentBack(lead)).toContain('and these do: f1');

    await assign(run, lead, 'builder', (agent) => agent.sh('echo new > untracked.js'));
    await lead.call('settle_finding', { finding: 'f1', verdict: 'fixed' });
    expect(await sentBack(lead)).toContain('not reported on the files as they are now: team/reviewer');

    await assign(run, lead, 'reviewer');
    // Neither an ignored file nor a commit changes what was reviewed.
    await assign(run, lead, 'builder', (agent) =>
      agent.sh(
        'echo x > ignored.log; git add -A; git -c user.name=B -c user.email=b@example.invalid commit -m Work',
      ),
    );
    await lead.end('Finished.');
    expect(await run.done()).toMatchObject({
      exitCode: 0,
      receipt: { run: { changes: { files: ['app.js', 'untracked.js'] } } },
    });
    expect((await team.ok(['runs', 'verify', 'last'])).verified).toBe(true);

    const question = team.drive(['runs', 'continue', 'last', 'Why?']);
    await (await question.working('lead')).end('Because.');
    expect((await question.done()).exitCode).toBe(0);
    const more = team.drive(['runs', 'continue', 'last', 'One more line.']);
    const again = await more.working('lead');
    await assign(more, again, 'builder', (agent) => agent.sh('echo four >> app.js'));
    expect(await sentBack(again)).toContain('not reported on the files as they are now');
  },
);

test('a write during the review does not count as reviewed, nor does one by a root in the checkout', async () => {
  const team = await createBuild({
    roles: { ...ROLES, lead: { ...ROLES.lead, readOnly: false } },
    worktree: false,
  });
  const run = team.start();
  const lead = await run.working('lead');
  await assign(run, lead, 'reviewer', () => lead.sh('echo three >> app.js'));
  expect(await sentBack(lead)).toContain('not reported on the files as they are now');
  await assign(run, lead, 'reviewer');
  await lead.sh('chmod +x app.js');
  expect(await sentBack(lead)).toContain('not reported on the files as they are now');
  await assign(run, lead, 'reviewer');
  await lead.sh(`echo late > "$(printf 'caf\\351.js')"`);
  expect(await sentBack(lead)).toContain('not reported on the files as they are now');
  await assign(run, lead, 'reviewer');
  await lead.end('Finished.');
  expect((await run.done()).exitCode).toBe(0);
});

test('what a check writes must be reviewed too, and the root is told which files', async () => {
  const team = await createBuild();
  const run = team.start(['--check', 'echo formatted > app.js']);
  const lead = await run.working('lead');
  await assign(run, lead, 'reviewer');
  expect(await sentBack(lead)).toContain('The checks themselves changed app.js.');
  await assign(run, lead, 'reviewer');
  await lead.end('Finished.');
  expect((await run.done()).exitCode).toBe(0);
});

test('a check that writes something new each time is named when the run fails', async () => {
  const team = await createBuild();
  const review = [
    { call: 'delegate_task', arguments: { role: 'reviewer', prompt: 'Go.' } },
    { wait: 'reports' },
    { say: 'Done.' },
  ];
  const script = team.write('../script.json', {
    roles: { lead: review, builder: [], reviewer: [{ say: 'Fine.' }] },
  });
  const { receipt } = await team.start(['--simulate', script, '--check', 'echo more >> junit.xml']).done();
  expect(receipt.error).toMatchObject({
    code: 'incomplete',
    message: expect.stringContaining('the checks changed junit.xml'),
  });
});

test.each([
  ['the root', { reviewLast: ['lead'] }, 'unreviewable'],
  [
    'a writer with clones of its own',
    { roles: { ...ROLES, builder: { ...ROLES.builder, concurrent: true } } },
    'unreviewable',
  ],
  ['a misspelt role', { reviewLast: ['reviwer'] }, 'invalid-package'],
])('reviewLast is refused with %s', async (_, options, code) => {
  const team = await createBuild(options);
  expect((await team.start().done()).receipt.error.code).toBe(code);
});
