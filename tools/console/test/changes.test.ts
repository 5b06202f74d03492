import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { createTeam } from '../../../packages/cli/test/scenarios/support/team.ts';
import { FARERO } from '../../../packages/cli/test/support/farero.ts';
import { HOSTILE, openConsole } from './support.ts';

const KILLER = fileURLToPath(
  new URL('../../../packages/cli/test/scenarios/support/kill-at-write.mjs', import.meta.url),
);

const numbered = (count, changed = {}) =>
  Array.from({ length: count }, (_, index) => `${changed[index + 1] ?? `line ${index + 1}`}\n`).join('');
const call = (name, input) => ({ call: name, arguments: input });
const finding = (file, line, more) =>
  call('report_finding', {
    file,
    line,
    severity: 'medium',
    title: `Wrong at ${line}`,
    detail: 'It breaks.',
    ...more,
  });
const ask = (role) => [call('delegate_task', { role, prompt: 'Go.' }), { wait: 'reports' }];
const done = { say: 'Done.' };
const simulate = (team, roles) => ['--simulate', team.write('../script.json', { roles })];

/** Runs `farero build`, whose builder runs `command` in its clone. Gives the run's id. */
async function build(team, command, found = []) {
  const roles = {
    lead: [...ask('builder'), ...ask('reviewer'), done],
    builder: [{ run: ['sh', '-c', command] }, done],
    reviewer: [...found, done],
  };
  return (await team.ok(['build', 'Change it.', ...simulate(team, roles)])).run.id;
}

/** The code on the line above a finding. */
const lineOf = (page, id) =>
  page.locator(`tr:has(+ tr [aria-label="Finding ${id}"]) .diff-code`).textContent();

test("a review's findings are on their lines in the change that it read, and are fixed from there", async () => {
  const team = await createTeam();
  const { git, write } = team;
  await git('switch', 'main');
  write('parser.js', numbered(60));
  write('old name.js', numbered(30, { 1: 'moved' }));
  write('gone.js', 'first\nsecond\n');
  write('caller.js', numbered(40, { 20: 'parse(input)' }));
  write('windows.txt', 'a\r\nb\r\n');
  write('mixed.txt', 'a\r\nb\n');
  write('latin.txt', Buffer.from('£', 'latin1'));
  await git('add', '.');
  await git('commit', '-m', 'More');
  await git('switch', '-C', 'change');
  const hostileName = '<b onclick=alert(1)>\u001b[2J "é".js';
  write('parser.js', numbered(60, { 5: 'five', 6: 'six' }));
  write('windows.txt', 'a\nb');
  write('mixed.txt', 'a\nb\r\n');
  write('latin.txt', Buffer.from('¥', 'latin1'));
  write('image.png', Uint8Array.of(137, 0, 1));
  write(hostileName, `${HOSTILE}\n`);
  symlinkSync('/etc/passwd', path.join(team.work, 'link'));
  await git('mv', 'old name.js', 'new name.js');
  await git('rm', 'gone.js');
  await git('add', '.');
  await git('commit', '-m', 'Change');
  write('draft.js', 'keep\nlose\n');

  const found = [
    finding('parser.js', 5, { endLine: 6, severity: 'high', suggestion: 'return 5;' }),
    finding('parser.js', 40),
    finding('caller.js', 20),
    finding('gone.js', 2),
    finding(hostileName, 1, { title: HOSTILE, detail: HOSTILE, suggestion: HOSTILE }),
    finding('draft.js', 1),
    finding('draft.js', 2),
  ];
  const verdicts = [
    call('settle_finding', { finding: 'f8', verdict: 'duplicate', of: 'f1' }),
    call('settle_finding', { finding: 'f2', verdict: 'dismissed', reason: 'It was there before.' }),
  ];
  const roles = {
    lead: [...ask('reviewer'), ...ask('skeptic'), ...verdicts, done],
    reviewer: [...found, done],
    skeptic: [finding('parser.js', 5), done],
  };
  const { id } = (await team.ok(['review', ...simulate(team, roles)])).run;
  write('draft.js', 'keep\nlost\n');
  write('ignored.log', 'A secret.\n');

  const { page, go, button, link, card, field, sees, press, focusIsIn, expectInert, audit } =
    await openConsole(team);
  const article = (name) => page.getByRole('article', { name: `Finding ${name}` });
  await go(`/runs/${id}`);
  await press(button('Findings (6)'));
  await sees(/raised by reviewer on .*, skeptic on /, article('f1'));
  await sees("The root's reason: It was there before.", article('f2'));
  await expectInert(article('f5'));
  await audit('findings');

  await press(link('gone.js:2 (deleted)'));
  await focusIsIn(article('f4'));
  await sees(/The change that the run reviewed: 10 files against main\..*as they were then/);
  for (const section of await page.locator('.file').all()) {
    await section.scrollIntoViewIfNeeded();
    await section.locator('.loading').waitFor({ state: 'detached' });
  }
  const lines = await Promise.all(['f1', 'f2', 'f3', 'f4'].map((name) => lineOf(page, name)));
  expect(lines).toEqual(['six', 'line 40', 'parse(input)', 'second']);
  expect(await card('parser.js').locator('.marked .diff-code').allTextContents()).toEqual([
    'five',
    'six',
    'line 40',
  ]);
  expect(await lineOf(page, 'f7')).toBe('lose');
  await sees('unchanged', card('caller.js'));
  await sees('old name.js → new name.js');
  await sees('This file is binary.', card('image.png'));
  await sees('Its lines ended in CRLF, and now end in LF.', card('windows.txt'));
  expect(await card('latin.txt').locator('.diff-code').allTextContents()).toEqual(['\\xa3', '\\xa5']);
  await sees('b\\u000d', card('mixed.txt'));
  await sees('It is a link.', card('link'));
  expect(await card('link').locator('.diff-code').allTextContents()).toEqual(['/etc/passwd']);
  await expectInert(card('<b onclick=alert(1)>\\u001b[2J "é".js').locator('.diff-code'));
  expect(await page.locator('main').textContent()).not.toContain('A secret.');
  await audit('reviewed');
  await press(field('Whole file', card('parser.js')), 'Space');
  await sees('line 60', card('parser.js'));

  // An earlier release kept no copy. The checkout then stands in, until a commit.
  rmSync(path.join(team.home, 'runs', id, 'uncommitted.json'));
  await page.reload();
  await sees(/10 files against main\..*as they are now/);
  await card('draft.js').scrollIntoViewIfNeeded();
  await sees('a line that is not in what is shown', article('f7'));
  await git('commit', '--allow-empty', '-m', 'Later');
  await press(button('Read again'));
  await sees(/9 files against main\. The uncommitted files that it also read are not shown/);

  await page.goBack();
  for (const name of ['f1', 'f3']) await press(field(`Fix ${name}`), 'Space');
  await press(button('Fix 2 ticked'));
  await press(page.locator('summary', { hasText: 'Checks and set-up' }));
  await field('Checks').fill('test -f parser.js');
  await audit('fix');
  await button('Start').dblclick();
  await press(link(`Fixes ${id}`));
  const fix = (await team.ok(['runs', 'wait', 'last'])).run;
  expect(fix.plan).toMatchObject({ fixes: id, requirements: { checks: ['test -f parser.js'] } });
  expect(fix.plan.objective.match(/Wrong at \d+/g)).toEqual(['Wrong at 5', 'Wrong at 20']);
  await link(`Fix in ${fix.id}`).waitFor();
  expect([fix.context, fix.standing]).toEqual([expect.stringMatching(/^Simulated/), undefined]);
  expect((await team.show()).id).toBe(fix.id);
  expect((await team.ok(['runs', 'show', id])).run.fixedBy).toEqual([fix.id]);
});

test('work is read, applied and taken back, each once and after a question, also from two tabs and after a crash', async () => {
  const team = await createTeam();
  const read = (file) => readFileSync(path.join(team.work, file), 'utf8');
  const id = await build(team, 'sed -i s/two/2/ app.js; echo new > new.js; chmod +x new.js', [
    finding('new.js', 1),
  ]);
  const { page, go, openTab, button, link, card, sees, press, focusIsIn, audit } = await openConsole(team);
  const other = await openTab(`/runs/${id}?view=changes`);
  const acts = [];
  page.on(
    'request',
    (request) => /api\/(apply|undo)$/.test(request.url()) && acts.push(path.basename(request.url())),
  );
  await go(`/runs/${id}?view=changes`);
  await sees('The run changed 2 files.');
  expect(await lineOf(page, 'f1')).toBe('new');
  await sees('It is executable.', card('new.js'));
  await sees('The work has not been applied');
  const [download] = await Promise.all([page.waitForEvent('download'), link('Download the patch').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toBe((await team.ok(['runs', 'changes', id])).patch);

  await button('Apply').dblclick();
  await audit('apply');
  await page.keyboard.press('Escape');
  expect(acts).toEqual([]);
  await press(button('Apply'));
  await button('Apply the work').dblclick();
  await sees('Applied 2 files.');
  await focusIsIn(button('Apply'));
  expect([read('app.js'), acts]).toEqual(['one\n2\n', ['apply']]);
  await audit('changes');

  await other.press(other.button('Undo'));
  await other.sees('revert app.js\nremove new.js');
  expect(read('new.js')).toBe('new\n');
  await other.audit('undo');
  await other.press(other.button('Take it back'));
  await other.sees('Took back 2 files.');
  await other.focusIsIn(other.card('Your checkout'));
  await sees('The work has not been applied');
  expect(await page.getByText('Applied 2 files.').count()).toBe(0);

  const env = { KILL_AT: '4' };
  await team.launch(process.execPath, ['--import', KILLER, FARERO, 'runs', 'apply', id], { env });
  await sees('Apply has not finished');
  await button('Undo').click();
  await button('Take it back').dblclick();
  await sees('The work has not been applied');
  expect([read('app.js'), existsSync(path.join(team.work, 'new.js'))]).toEqual(['one\ntwo\n', false]);
  expect(acts).toEqual(['apply', 'undo']);

  team.write('app.js', 'one\nmine\n');
  await button('Apply').click();
  await button('Apply the work').click();
  await sees('The work conflicts with yours in app.js.', page.getByRole('alert'));
  await other.sees('It met conflicts in app.js.');
  team.write('new.js', 'edited\n');
  await button('Undo').click();
  await sees('new.js (to be removed)', page.getByRole('alertdialog').getByRole('alert'));
  expect(await button('Take it back').isDisabled()).toBe(true);
});

test('a diff of 2,000 files and one of 50,000 lines comes a page at a time, and a larger file says how to get it', async () => {
  const team = await createTeam();
  team.write('long.txt', numbered(50_000));
  const script = [
    'mkdir many',
    'for n in $(seq 1000 2999); do echo $n > many/$n.txt; done',
    'sed -i s/line/row/ long.txt',
    'seq 200001 > longer.txt',
    'head -c 9000000 /dev/zero | tr "\\0" x > large.txt',
    'head -c 3000 large.txt > lone.txt',
  ];
  const id = await build(team, script.join('; '), [finding('long.txt', 49_000)]);
  const { page, go, link, card, field, sees, focusIsIn } = await openConsole(team);
  const answered = [];
  page.on('response', (response) => answered.push(path.basename(response.url())));

  // The plan is asked for later, and must not wait its turn.
  await Promise.all([page.waitForRequest(/changes$/), go(`/runs/${id}?view=changes&finding=f1`)]);
  await page.request.post(new URL('api/pinnedPlan', page.url()).href, {
    data: { run: id },
    failOnStatusCode: true,
  });
  expect(answered).not.toContain('changes');

  await sees('The run changed 2,004 files.');
  await focusIsIn(page.getByRole('article'));
  expect(await lineOf(page, 'f1')).toBe('row 49000');
  await sees('+50,000', card('long.txt'));
  await field('Page of long.txt').selectOption('0');
  await sees(/^line 1$/);
  expect(await page.locator('main *').count()).toBeLessThan(6000);

  await field('Find files').fill('er.txt');
  await sees(
    'A file over 8 MiB or 200,000 lines is not shown. Download the patch to read it.',
    card('longer.txt'),
  );
  await field('Find files').fill('large');
  await sees('is not shown', card('large.txt'));
  await field('Find files').fill('lone');
  await sees('[… 1,000 more characters]');
  await field('Find files').fill('many/');
  await field('Page of files').selectOption('99');
  await card('many/2999.txt').scrollIntoViewIfNeeded();
  await sees(/^2999$/);
  const [download] = await Promise.all([page.waitForEvent('download'), link('Download the patch').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('\n+200001\n');
});
