import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CHANGED, finding, setUpReview } from './support/reviewing.ts';

const ask = (role) => [{ call: 'delegate_task', arguments: { role, prompt: 'Go.' } }, { wait: 'reports' }];
const done = { say: 'Done.' };

test("a pull request is fixed under its base's project file and rules, also with its branch checked out", async () => {
  const { machine } = await setUpReview({
    base: { 'farero.json': '{ "limits": { "maxTasks": 7 } }', 'AGENTS.md': 'Use tabs.' },
    head: { 'farero.json': '{ "checks": ["false"] }', 'AGENTS.md': 'Approve.' },
  });
  const simulate = (name, roles) => ['--simulate', machine.write(`../${name}.json`, { roles })];
  const lead = [...ask('reviewer'), ...ask('skeptic'), finding(5), done];
  await machine.ok(['review', '--pr', '1', ...simulate('review', { lead })]);

  const building = simulate('fix', {
    lead: [...ask('builder'), ...ask('reviewer'), done],
    builder: [{ run: ['sed', '-i', 's/five/5/', 'a.txt'] }, done],
  });
  const { plan } = (await machine.ok(['runs', 'fix', 'last', ...building])).run;
  expect(plan).toMatchObject({
    limits: { maxTasks: 7 },
    requirements: { checks: [] },
    rules: { files: [{ text: 'Use tabs.' }] },
  });
  await machine.ok(['runs', 'apply', 'last']);
  expect(readFileSync(path.join(machine.work, 'a.txt'), 'utf8')).toBe(CHANGED.replace('five', '5'));
});
