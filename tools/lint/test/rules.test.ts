import path from 'node:path';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, test } from 'vitest';

// The real configuration, less the type information that files not on disk cannot have.
const eslint = new ESLint({
  cwd: path.resolve(import.meta.dirname, '../../..'),
  overrideConfig: tseslint.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => /^(farero\/|no-restricted-|no-undef$)/.test(ruleId),
});

async function lint(file, code) {
  const [result] = await eslint.lintText(code, { filePath: `packages/${file}` });
  return result.messages;
}

test('a test may use no name that is not defined', async () => {
  expect(await lint('store/test/a.test.ts', 'missing(process);')).toMatchObject([{ ruleId: 'no-undef' }]);
});

describe('import direction', () => {
  test.each([
    ['store/src/a.ts', `import '@farero/runner';`, 'direction'],
    ['store/src/a.ts', `import type { A } from '@farero/runner';`, 'direction'],
    ['store/src/a.ts', `export * from '@farero/cli';`, 'direction'],
    ['store/src/a.ts', `export { a } from '@farero/cli';`, 'direction'],
    ['store/src/a.ts', `await import('@farero/sandbox');`, 'direction'],
    ['store/src/a.ts', 'await import(`@farero/sandbox`);', 'direction'],
    ['store/src/a.ts', `type A = import('@farero/sandbox').A;`, 'direction'],
    ['store/src/a.ts', `require('@farero/sandbox');`, 'direction'],
    ['store/src/a.ts', `import '@farero/store';`, 'direction'],
    ['store/test/a.test.ts', `import '@farero/runner';`, 'direction'],
    ['store/src/a.ts', `import '@farero/base/src/error.ts';`, 'deep'],
    ['store/src/a.ts', `import '../../base/src/index.ts';`, 'escape'],
    ['store/src/a.ts', `await import('../../../tools/build/bundle.ts');`, 'escape'],
    ['store/src/a.ts', `import '../../../tools/testing/seed.ts';`, 'escape'],
    ['runner/src/a.ts', `import 'better-sqlite3';`, 'library'],
    ['unheard-of/src/a.ts', `export {};`, 'unlisted'],
  ])('%s refuses %s', async (file, code, messageId) => {
    expect(await lint(file, code)).toMatchObject([{ ruleId: 'farero/import-direction', messageId }]);
  });

  test.each([
    ['store/src/a.ts', `import '@farero/workflows';`],
    ['store/src/a.ts', `import 'better-sqlite3';`],
    ['store/src/deep/a.ts', `import '../b.ts';`],
    ['store/test/a.test.ts', `import '@farero/store';`],
    ['store/test/a.test.ts', `import '../../../tools/testing/seed.ts';`],
  ])('%s accepts %s', async (file, code) => {
    expect(await lint(file, code)).toEqual([]);
  });
});

describe('purity', () => {
  test.each([
    `import 'node:fs';`,
    `import 'fs';`,
    `await import('node:fs');`,
    `Date.now();`,
    `Math.random();`,
    `setTimeout(() => 0);`,
    `process.cwd();`,
  ])('%s is refused in the source of roles and workflows only', async (code) => {
    const refusal = [{ message: expect.stringContaining('This package is pure') }];
    expect(await lint('roles/src/a.ts', code)).toMatchObject(refusal);
    expect(await lint('workflows/src/a.ts', code)).toMatchObject(refusal);
    expect(await lint('workflows/test/a.test.ts', code)).toEqual([]);
    expect(await lint('store/src/a.ts', code)).toEqual([]);
  });
});
