import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { layers } from '../../lint/layers.mjs';
import { root } from '../../paths.mjs';

const inEveryProject = (target) =>
  [...layers.map((name) => `@farero/${name}`), 'tools'].map((project) => `${project}:${target}`);

const OTHER_LINT = ['tools:lint-format', 'tools:lint-imports', 'tools:lint-unused'];
const TYPECHECK = inEveryProject('typecheck');
const TEST = [...inEveryProject('test'), 'tools:build'];

// nx exits with 0 when it finds no task, so a mistyped target would pass every check.
test.each([
  ['lint', '', ['tools:lint-code', ...OTHER_LINT]],
  ['typecheck', '', TYPECHECK],
  ['test', '', ['tools:test-all', 'tools:build']],
  ['affected', '--files=nx.json', [...inEveryProject('lint'), ...OTHER_LINT, ...TYPECHECK, ...TEST]],
])('npm run %s has the tasks that cover every project', async (script, flags, tasks) => {
  const [command] = /\bnx .*?(?= --$|$)/.exec(manifest.scripts[script]);
  const options = { cwd: root, shell: true, preferLocal: true };
  const { stdout } = await execa(`${command} ${flags} --graph=stdout`, options);
  expect(Object.keys(JSON.parse(stdout).tasks.tasks).sort()).toEqual(tasks.toSorted());
});
