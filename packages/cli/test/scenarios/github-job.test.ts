import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { EXAMPLE, FARERO } from '../support/farero.ts';
import { collect, createTeam } from './support/team.ts';

const { steps } = parse(readFileSync(path.join(EXAMPLE, '../github-actions/review.yml'), 'utf8')).jobs.review;

test.each([
  ['success', 0, 'The report.'],
  ['failure', 1, 'The report.'],
  ['crash', 2, 'change-review/lead failed'],
])("the example job's review step tells %s by exit %i", async (ending, exitCode, summary) => {
  const team = await createTeam();
  await team.ok(['plugins', 'install', EXAMPLE, '--yes']);
  await team.ok(['roles', 'setup', 'change-review']);
  const env = {
    BASE: 'main',
    RUNNER_TEMP: team.root,
    GITHUB_WORKSPACE: team.work,
    GITHUB_STEP_SUMMARY: path.join(team.root, 'summary.md'),
  };
  const step = team.launch('bash', ['-ec', `farero() { node '${FARERO}' "$@"; }\n${steps.at(-1).run}`], {
    env,
  });

  const lead = await team.stage.agent('lead');
  await lead.turn();
  if (ending === 'crash') await lead.order('exit', 1);
  else {
    for (const role of ['reviewer', 'skeptic']) {
      await lead.delegate(role);
      await (await team.stage.agent(role)).report('Read.');
      await collect(lead, 1);
    }
    await lead.call('submit_result', { outcome: ending, result: { blocking: exitCode } });
    await lead.end('The report.');
  }
  expect((await step).exitCode).toBe(exitCode);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toContain(summary);
});
