import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../../paths.mjs';
import { layers } from '../layers.mjs';

// Each row is a file under packages/, its code, and the rules that it breaks.
const CASES = [
  ['base/src/value-a.ts', `import './value-b.ts';`, ['no-circles']],
  ['base/src/type-a.ts', `import type { B } from './type-b.ts'; export type A = B[];`, ['no-circles']],
  ['base/src/lazy-a.ts', `export const load = () => import('./lazy-b.ts');`, ['no-circles']],
  ['store/src/up.ts', `import '@farero/runner';`, ['layers']],
  ['store/src/up-type.ts', `import type { A } from '@farero/runner';`, ['layers']],
  ['store/src/up-all.ts', `export * from '@farero/cli';`, ['layers']],
  ['store/src/up-named.ts', `export { a } from '@farero/cli';`, ['layers']],
  ['store/src/up-lazy.ts', `await import('@farero/sandbox');`, ['layers']],
  ['store/src/up-template.ts', 'await import(`@farero/sandbox`);', ['layers']],
  ['store/src/up-inline-type.ts', `type A = import('@farero/sandbox').A;`, ['layers']],
  ['store/src/up-require.ts', `require('@farero/sandbox');`, ['layers']],
  ['store/test/up.test.ts', `import '@farero/runner';`, ['layers']],
  ['store/src/own.ts', `import '@farero/store';`, ['not-own-entry']],
  ['store/src/deep.ts', `import '@farero/base/src/index.ts';`, ['by-entry-only']],
  ['store/src/relative.ts', `import '../../base/src/index.ts';`, ['by-name-only']],
  ['store/src/tool.ts', `await import('../../../tools/build/bundle.ts');`, ['by-name-only']],
  ['store/src/helper.ts', `import '../../../tools/testing/seed.ts';`, ['test-helpers-in-tests']],
  ['runner/src/sql.ts', `import 'better-sqlite3';`, ['sql-in-store']],
  ['cli/src/engine.ts', `import '@farero/runner';`, ['front-ends-use-sdk']],
  ['console/src/engine.tsx', `import type { A } from '@farero/history';`, ['front-ends-use-sdk']],
  ['unheard-of/src/a.ts', `import '@farero/base';`, ['unlisted-package']],
  ['store/src/down.ts', `import '@farero/workflows'; import 'better-sqlite3';`, []],
  ['store/src/nested/a.ts', `import '../down.ts';`, []],
  ['store/test/a.test.ts', `import '@farero/store'; import '../../../tools/testing/seed.ts';`, []],
  ['cli/src/a.ts', `import '@farero/sdk'; import '@farero/base'; import '@farero/console';`, []],
  ['cli/test/a.test.ts', `import '@farero/runner';`, []],
];

const workspace = realpathSync(mkdtempSync(path.join(tmpdir(), 'farero-imports-')));
afterAll(() => rmSync(workspace, { recursive: true }));

function write(file, text = '') {
  mkdirSync(path.dirname(path.join(workspace, file)), { recursive: true });
  writeFileSync(path.join(workspace, file), text);
}

function cruise(...args) {
  const config = path.join(root, 'tools/lint/import-rules.mjs');
  const options = { cwd: workspace, preferLocal: true, localDir: root, reject: false };
  return execa('depcruise', ['--config', config, ...args], options);
}

let violations;
beforeAll(async () => {
  for (const [file, code] of CASES) write(`packages/${file}`, code);
  write('packages/base/src/value-b.ts', `import './value-a.ts';`);
  write('packages/base/src/type-b.ts', `import type { A } from './type-a.ts'; export type B = { a: A };`);
  write('packages/base/src/lazy-b.ts', `import './lazy-a.ts';`);
  for (const file of [
    'tools/build/bundle.ts',
    'tools/testing/seed.ts',
    'node_modules/better-sqlite3/index.js',
  ])
    write(file);
  mkdirSync(path.join(workspace, 'node_modules/@farero'));
  for (const name of layers) {
    write(`packages/${name}/package.json`, '{ "exports": "./src/index.ts" }');
    write(`packages/${name}/src/index.ts`);
    symlinkSync(`../../packages/${name}`, path.join(workspace, 'node_modules/@farero', name));
  }
  ({ violations } = JSON.parse((await cruise('--output-type', 'json', 'packages')).stdout).summary);
});

test.each(CASES)('%s, with %s, breaks %j', (file, _, rules) => {
  const broken = violations.filter(({ from }) => from === `packages/${file}`);
  expect(broken.map(({ rule }) => rule.name)).toEqual(rules);
});

test('a circle of types fails the command', async () => {
  const { exitCode, stdout } = await cruise('packages/base/src/type-a.ts');
  expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: expect.stringContaining('no-circles') });
});
