import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../../../packages/cli/test/support/farero.ts';
import { root } from '../../paths.mjs';
import { installActionlint } from '../install-actionlint.ts';
import { action } from './support/run-action.ts';

const programs = await installActionlint();

/** actionlint checks an action's inputs only if the action is in the workflow's own repository. */
async function lint(workflow: string) {
  const machine = createMachine();
  await machine.git('init', '.');
  cpSync(path.join(root, 'action.yml'), path.join(machine.work, 'action.yml'));
  machine.write('.github/workflows/review.yml', workflow.replace('OWNER/REPOSITORY@COMMIT', './'));
  return machine.launch('actionlint', [], { env: { PATH: `${programs}:${machine.env.PATH}` } });
}

const example = (name) => readFileSync(path.join(root, 'examples/github-actions', name), 'utf8');

test.each(['review.yml', 'review-fork.yml'])('%s passes, and fails with a misspelt input', async (name) => {
  expect(await lint(example(name))).toMatchObject({ exitCode: 0, stdout: '' });
  expect(await lint(example(name).replace('openai-api-key', 'openai-key'))).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('input "openai-key" is not defined'),
  });
});

// actionlint does not look into a composite action's steps, so they are given to it as a reusable workflow's.
test("the action's own expressions and scripts pass", async () => {
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
  const job = { 'runs-on': 'ubuntu-24.04', steps: action.runs.steps };
  const workflow = JSON.stringify({ on: { workflow_call: { inputs } }, jobs: { job } }, undefined, 2);
  expect(await lint(workflow)).toMatchObject({ exitCode: 0, stdout: '' });
  expect((await lint(workflow.replace('inputs.fail-on', 'inputs.failon'))).stdout).toContain('"failon"');
  expect((await lint(workflow.replace('build.mjs', 'build.mjs $FLAGS'))).stdout).toContain('shellcheck');
});
