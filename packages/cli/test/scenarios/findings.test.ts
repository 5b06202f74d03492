import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { collect, createTeam, manifest, PANEL, SANDBOX_MODES } from './support/team.ts';

const finding = (more) => ({
  file: 'app.js',
  line: 2,
  severity: 'high',
  title: 'Wrong',
  detail: 'It is.',
  ...more,
});
const toolsOf = async (agent) =>
  (await (await agent.mcp()).listTools()).tools
    .map(({ name }) => name)
    .filter((name) => name.includes('finding'));

test('the root gets and settles what members find apart, and the engine records who agrees', async () => {
  const roles = { ...PANEL, skeptic: { ...PANEL.skeptic, delegation: true }, helper: { ...PANEL.reviewer } };
  const team = await createTeam({ roles });
  const run = team.start(['--read-only', '--fail-on', 'high']);
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  await lead.delegate('skeptic');
  const [reviewer, skeptic] = [await run.working('reviewer'), await run.working('skeptic')];
  expect([await toolsOf(lead), await toolsOf(reviewer)]).toEqual([
    ['report_finding', 'settle_finding'],
    ['report_finding'],
  ]);

  const mild = finding({ severity: 'low', suggestion: 'three' });
  expect(await reviewer.call('report_finding', mild)).toEqual({ finding: 'f1' });
  expect(await reviewer.call('report_finding', mild)).toEqual({ finding: 'f1' });
  await reviewer.end('One.');
  await skeptic.call('report_finding', finding({ title: 'The\nsame' }));
  await skeptic.delegate('helper');
  const helper = await run.working('helper');
  await helper.call(
    'report_finding',
    finding({ line: 1, endLine: 2, severity: 'critical', title: 'Unfounded' }),
  );
  await helper.end('Helped.');
  expect((await collect(skeptic, 1)).t4.report).toBe('Helped.');
  await skeptic.end('Two.');

  const { t2, t3 } = await collect(lead, 2);
  expect(t2.report).toMatch(/"finding":"f1".*"suggestion":"three"\}\n\nOne\.$/);
  expect(t3.report.match(/(?<="finding":")f\d/g)).toEqual(['f2', 'f3']);
  await lead.call('settle_finding', { finding: 'f2', verdict: 'duplicate', of: 'f1' });
  await lead.call('settle_finding', { finding: 'f3', verdict: 'dismissed', reason: 'It is tested.' });
  await lead.end('Do not merge.');

  const { exitCode, receipt } = await run.done();
  expect([exitCode, receipt.error.code, receipt.run.report]).toEqual([1, 'findings', 'Do not merge.']);
  const by = (role, model) => ({ role: `team/${role}`, model });
  const [first, second, third] = receipt.run.findings;
  expect(first).toEqual({
    ...mild,
    id: 'f1',
    fingerprint: second.fingerprint,
    passage: second.passage,
    severity: 'high',
    status: 'unconfirmed',
    raisedBy: [by('reviewer', 'm2'), by('skeptic', 'm3')],
  });
  expect(second).toMatchObject({ title: 'The same', status: 'duplicate', of: 'f1' });
  expect(third).toMatchObject({ endLine: 2, status: 'dismissed', reason: 'It is tested.' });
  expect(JSON.parse((await team.run(['runs', 'findings', 'last', '--format', 'json'])).stdout)).toEqual(
    receipt.run.findings,
  );
  expect((await team.run(['runs', 'findings', 'last'])).stdout).toBe(
    [
      'f1 high  Wrong',
      '  app.js:2  unconfirmed; raised by reviewer on m2, skeptic on m3',
      '  It is.',
      '  Suggested lines:',
      '    three',
      '',
      'f3 dismissed  Unfounded  app.js:1-2',
      '  It is tested.',
      '',
      '1 finding stands (1 high); 1 dismissed, 1 duplicate\n',
    ].join('\n'),
  );
  expect((await team.ok(['runs', 'verify', 'last'])).verified).toBe(true);

  // A follow-up has the same findings under the same ids, and leaves the first run's as they were.
  const followUp = team.drive(['runs', 'continue', 'last', 'That one is intended.']);
  const again = await followUp.working('lead');
  await again.call('settle_finding', { finding: 'f1', verdict: 'dismissed' });
  expect(await again.call('report_finding', finding({ severity: 'medium' }))).toEqual({ finding: 'f4' });
  await again.end('Merge it.');
  expect(await followUp.done()).toMatchObject({
    exitCode: 0,
    receipt: { run: { findings: [{ ...first, status: 'dismissed' }, second, third, { id: 'f4' }] } },
  });
  expect((await team.ok(['runs', 'verify', 'last'])).verified).toBe(true);
  expect((await team.ok(['runs', 'findings', receipt.run.id])).findings).toEqual(receipt.run.findings);
});

test.each(SANDBOX_MODES)(
  'a finding needs a place that the reviewed files have (sandbox %s)',
  async (mode) => {
    const team = await createTeam({ roles: { lead: PANEL.reviewer } });
    await team.git('switch', 'main');
    team.write('gone.js', 'a\nb\nc\n');
    await team.git('add', '.');
    await team.git('commit', '-m', 'Add a file');
    await team.git('switch', 'change');
    await team.git('merge', 'main');
    await team.git('rm', 'gone.js');
    team.write('sub/ü ber.js', 'x');
    const secret = team.write('../outside/secret', 'one\ntwo\n');
    symlinkSync(path.dirname(secret), path.join(team.work, 'out'));
    symlinkSync(secret, path.join(team.work, 'link'));
    mkdirSync(path.join(team.work, 'folder'));

    const run = team.start(['--findings', '--sandbox', mode], { cwd: path.join(team.work, 'sub') });
    const lead = await run.working('lead');
    team.write('app.js', 'one\ntwo\nadded by the person meanwhile\n');
    const refusals = [
      [{ line: 3 }, 'has 2 lines'],
      [{ endLine: 3 }, 'has 2 lines'],
      [{ endLine: 1 }, 'endLine must not'],
      [{ line: 0 }, 'line'],
      [{ file: 'link' }, 'has 1 line'],
      [{ file: 'gone.js', line: 4 }, 'has 3 lines'],
      [{ title: 'x'.repeat(201) }, '200'],
      [{ severity: 'grave' }, 'critical'],
      ...['absent.js', 'sub', '.', 'out/secret', secret, '../outside/secret', '.git/HEAD', 'a\0b'].map(
        (file) => [{ file, line: 1 }, 'has no file'],
      ),
    ];
    for (const [given, why] of refusals)
      expect((await lead.call('report_finding', finding(given))).error, JSON.stringify(given)).toContain(why);
    for (const file of ['./app.js', 'ü ber.js', path.join(lead.cwd, 'ü ber.js'), 'gone.js'])
      await lead.call('report_finding', finding({ file, line: 1, title: file.slice(-150) }));
    await lead.end('Done.');
    expect((await run.done()).receipt.run.findings.map(({ file, deleted }) => [file, deleted])).toEqual([
      ['app.js', undefined],
      ['sub/ü ber.js', undefined],
      ['sub/ü ber.js', undefined],
      ['gone.js', true],
    ]);
  },
);

test('findings outlast a kill, hold no secret, and stay text in the terminal and in exports', async () => {
  const team = await createTeam({
    roles: { lead: PANEL.reviewer },
    settings: { passEnv: ['SERVICE_TOKEN'] },
  });
  const options = { env: { SERVICE_TOKEN: 'dummy-secret-0123456789' } };
  const hostile = '\x1b[2J<img src=x> ![a](http://127.0.0.1/a) dummy-secret-0123456789';
  const given = finding({ title: hostile, detail: `${hostile}\n</details>`, suggestion: '```\n<script>' });
  const first = team.start(['--findings'], options);
  await (await first.working('lead')).call('report_finding', given);
  first.kill('SIGKILL');
  await first.ended;
  expect((await team.run(['runs', 'findings', 'last'])).stderr).toContain('findings may be missing');

  const second = team.drive(['runs', 'resume', 'last'], options);
  const lead = await second.working('lead');
  expect(await lead.call('report_finding', given)).toEqual({ finding: 'f1' });
  await lead.end('Done.');
  expect((await second.done()).receipt.run.findings).toHaveLength(1);

  const printed = async (...args) => (await team.run(['runs', ...args, 'last'])).stdout;
  const outputs = { text: await printed('findings') };
  for (const format of ['markdown', 'html', 'json', 'sarif'])
    outputs[format] = await printed('export', '--format', format);
  for (const output of Object.values(outputs)) {
    expect(output).toContain('img src');
    expect(output).not.toContain('\x1b');
    expect(output).not.toContain('dummy-secret');
  }
  expect(outputs.html).not.toMatch(/<img|<script/);
  expect(outputs.markdown.replace(/^````text$[^]*?^````$|`[^`\n]+`/gm, '')).not.toMatch(
    /(?<!\\)(<img|<script|!\[)/,
  );
});

test('a name that is not UTF-8 or holds a secret is found, and no half character or mask is handed on', async () => {
  const team = await createTeam({ roles: { lead: PANEL.reviewer }, settings: { passEnv: ['DB_PASSWORD'] } });
  const options = { env: { DB_PASSWORD: 'postgres' } };
  team.write('postgres.js', 'x');
  await team.launch('sh', ['-c', `name=$(printf 'caf\\351'); mkdir "$name"; echo x > "$name/$name.js"`]);
  const run = team.start(['--findings'], options);
  const lead = await run.working('lead');
  await lead.call(
    'report_finding',
    finding({ file: 'postgres.js', line: 1, suggestion: 'url = "postgres://db"' }),
  );
  await lead.call(
    'report_finding',
    finding({ file: 'caf\ufffd/caf\ud800.js', line: 1, title: 'Half \ud83d' }),
  );
  expect((await lead.call('settle_finding', { finding: 'f1', verdict: 'fixed' })).error).toContain(
    'nothing has been fixed',
  );
  await lead.call('settle_finding', { finding: 'f2', verdict: 'confirmed', reason: 'Half \ud83d' });
  await lead.end('Done.');
  await run.done();

  const followUp = team.drive(['runs', 'continue', 'last', 'Again.'], options);
  await (await followUp.working('lead')).end('Done.');
  const [masked, odd] = (await followUp.done()).receipt.run.findings;
  expect([masked.file, masked.suggestion]).toEqual(['[DB_PASSWORD].js', undefined]);
  expect(odd).toMatchObject({ file: 'caf\ufffd/caf\ufffd.js', title: 'Half \ufffd', reason: 'Half \ufffd' });
  expect((await team.ok(['runs', 'verify', 'last'])).verified).toBe(true);
  await team.ok(['runs', 'findings', 'last', '--format', 'sarif']);
});

test('a run that was not asked for findings has no such tools, and does not pass for a clean review', async () => {
  const team = await createTeam({ roles: { lead: PANEL.lead } });
  const run = team.start();
  const lead = await run.working('lead');
  expect(await toolsOf(lead)).toEqual([]);
  await lead.end('Done.');
  expect((await run.done()).receipt.run.findings).toEqual([]);
  for (const words of ['findings last', 'export last --format sarif'])
    expect((await team.json(['runs', ...words.split(' ')])).receipt.error.code).toBe('findings-off');
});

test('a template that needs a change is refused with an empty one or no base, also in a rerun', async () => {
  const team = await createTeam();
  const { extensions, ...rest } = manifest(PANEL);
  const options = { 'dev.farero-workflows': { workflows: { go: { needsChange: true } } } };
  team.write('../team/plugin.json', { ...rest, extensions: { ...extensions, ...options } });
  const outcome = async (run = team.start(['--simulate'])) => (await run.done()).receipt.error?.code ?? 'ran';

  expect(await outcome()).toBe('ran');
  await team.git('switch', 'main');
  team.write('ignored.log', 'No change.');
  expect(await outcome()).toBe('no-change');
  expect(await outcome(team.drive(['runs', 'rerun', 'last']))).toBe('no-change');
  const plan = await team.run(['workflows', 'plan', 'team/go', '--from', team.source]);
  expect([plan.exitCode, plan.stderr]).toEqual([0, expect.stringContaining('A start would be refused')]);

  team.write('new.js', 'Untracked.');
  expect(await outcome()).toBe('ran');
  await team.git('clean', '-f');
  team.write('app.js', 'Unstaged.');
  expect(await outcome()).toBe('ran');
  await team.git('branch', '-m', 'main', 'topic');
  expect(await outcome()).toBe('no-base');
});
