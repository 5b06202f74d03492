import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { createSampleRepository } from '../../src/index.ts';
import { offlineReport, placesIn } from './support/agent.ts';
import { serveTeam, serveTools } from './support/engine.ts';
import { CONFLICT, gitIn, repository } from './support/folders.ts';

const member = (model, repo) => ({ work: () => offlineReport(model, repo) });

test('the lead starts both members before it waits, then ranks their findings and says who agrees', async () => {
  const cwd = emptyFolder();
  await createSampleRepository(cwd);
  const repo = { cwd, base: gitIn(cwd)('merge-base', 'main', 'HEAD') };
  const engine = await serveTeam({
    'p/reviewer': member('reviewer', repo),
    'p/skeptic': member('skeptic', repo),
  });

  const report = await offlineReport('lead', repo, { engine });

  const tools = engine.calls.map(([name]) => name);
  expect(tools.slice(0, 4)).toEqual(['list_roles', 'delegate_task', 'delegate_task', 'list_delegations']);
  expect(report).toContain('5 findings in 5 changed files');
  expect(report.split('\n').filter((line) => /^(## |- )/.test(line))).toEqual([
    '## Private key (critical)',
    '- `config/signing-key.pem:1` (reviewer and skeptic agree)',
    '## Conflict marker (high)',
    '- `src/cart.js:12` (reviewer and skeptic agree)',
    '## JSON that does not parse (high)',
    '- `config/shop.json:3` (skeptic only)',
    '## Focused test (medium)',
    '- `test/cart.test.js:9` (reviewer and skeptic agree)',
    '## Debugger statement (low)',
    '- `src/discount.js:7` (reviewer and skeptic agree)',
  ]);
  expect(Math.max(...report.split('\n').map((line) => line.length))).toBeLessThanOrEqual(80);
});

test('a clean change has no findings once both members say so', async () => {
  const repo = repository({});
  repo.write({ a: 'fine\n' });
  const engine = await serveTeam({
    'p/reviewer': member('reviewer', repo),
    'p/skeptic': member('skeptic', repo),
  });
  expect(await offlineReport('lead', repo, { engine })).toContain('No findings in 1 changed file');
});

test.each([
  ['fails', { work: () => Promise.reject(new Error('It\ncrashed.')) }, '- skeptic failed: It crashed.'],
  ['is refused', { refusal: 'Too many tasks.' }, '- skeptic was not started: Too many tasks.'],
  [
    'is a real model',
    { work: () => 'The sum is wrong.\n\nSee a.js.' },
    '> The sum is wrong.\n>\n> See a.js.',
  ],
])('a review is incomplete, never clean, when a member %s', async (_case, skeptic, expected) => {
  const repo = repository({});
  const engine = await serveTeam({ 'p/reviewer': member('reviewer', repo), 'p/skeptic': skeptic });
  const report = await offlineReport('lead', repo, { engine });
  expect(report).toContain('This review is incomplete');
  expect(report).toContain(expected);
  expect(report).not.toMatch(/no findings/i);
});

test("one member's findings and gaps survive the other's failure", async () => {
  const repo = repository({});
  repo.write({ 'odd `name`:3': CONFLICT.repeat(101) });
  const engine = await serveTeam({ 'p/reviewer': member('reviewer', repo), 'p/skeptic': { refusal: 'No.' } });
  const report = await offlineReport('lead', repo, { engine });
  expect(report).toContain('- `odd \\u{60}name\\u{60}:3:1` (reviewer only)');
  expect(report).toContain('- Conflict marker: 1 more');
});

test('a lead that may not delegate takes both passes itself', async () => {
  const repo = repository({});
  repo.write({ a: CONFLICT, 'b.json': '{' });
  const engine = await serveTools({ plugin_guide: () => ({}) });
  expect(placesIn(await offlineReport('lead', repo, { engine }))).toEqual(['a:1', 'b.json:1']);
});

test('outside a repository the root submits a failure', async () => {
  const engine = await serveTools({ submit_result: ({ outcome }) => ({ outcome }) });
  await offlineReport('reviewer', { cwd: emptyFolder() }, { engine });
  expect(engine.calls).toEqual([['submit_result', { outcome: 'failure' }]]);
});

test('outside a repository the lead says so, and starts nobody', async () => {
  const engine = await serveTeam({ 'p/reviewer': { work: () => 'Unused.' } });
  const report = await offlineReport('lead', { cwd: emptyFolder() }, { engine });
  expect(report).toMatch(/^# Nothing was reviewed\n\nThis folder is not a git repository/);
  expect(engine.calls).toEqual([]);
});
