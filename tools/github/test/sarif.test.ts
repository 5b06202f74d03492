import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam, PANEL } from '../../../packages/cli/test/scenarios/support/team.ts';

// The schema of OASIS, as Microsoft publishes it, with the validator that it comes with.
const published = createRequire(path.join(import.meta.dirname, '../published/package.json'));
const Ajv = published('ajv');
const schema = published('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const ajv = new Ajv({ schemaId: 'auto', format: 'full', validateSchema: false, allErrors: true });
const errorsOf = (log) => (ajv.validate(schema, log) ? [] : ajv.errors);

test('the SARIF of a run fits the official schema, and has only the findings that stand', async () => {
  const team = await createTeam({ roles: { lead: PANEL.reviewer } });
  team.write('a b/#1 ü%.js', 'x\ny\n');
  const run = team.start(['--findings']);
  const lead = await run.working('lead');
  const sarif = async () =>
    JSON.parse((await team.run(['runs', 'findings', 'last', '--format', 'sarif'])).stdout);
  const early = await sarif();
  expect(errorsOf(early)).toEqual([]);
  expect(early.runs[0]).toMatchObject({ results: [], invocations: [{ executionSuccessful: false }] });

  const given = { file: 'a b/#1 ü%.js', line: 1, endLine: 2, detail: 'See [this](http://127.0.0.1/) {0}' };
  for (const severity of ['low', 'medium', 'high', 'critical'])
    await lead.call('report_finding', { ...given, severity, title: severity, suggestion: 'z' });
  await lead.call('settle_finding', { finding: 'f3', verdict: 'dismissed' });
  await lead.end('Done.');
  await run.done();

  const log = await sarif();
  expect(errorsOf(log)).toEqual([]);
  const [{ results, invocations }] = log.runs;
  expect(invocations[0].executionSuccessful).toBe(true);
  expect(results.map(({ ruleId, level }) => `${ruleId} ${level}`)).toEqual([
    'critical error',
    'medium warning',
    'low note',
  ]);
  expect(new Set(results.map(({ partialFingerprints }) => partialFingerprints['farero/v1'])).size).toBe(3);
  expect(results[0].message.text).toContain('See \\[this\\](http://127.0.0.1/) {{0}}');
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'a%20b/%231%20%C3%BC%25.js' },
    region: { startLine: 1, endLine: 2 },
  });
  await team.ok(['runs', 'export', 'last', '--out', '../review.sarif']);
  expect(JSON.parse(readFileSync(path.join(team.root, 'review.sarif'), 'utf8'))).toEqual(log);

  results[0].level = 'grave';
  results[1].locations[0].physicalLocation.artifactLocation.uri = given.file;
  expect(errorsOf(log)).toHaveLength(2);
});
