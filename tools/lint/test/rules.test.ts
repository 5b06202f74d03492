import path from 'node:path';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, test } from 'vitest';

// The real configuration, less the type information that files not on disk cannot have.
const eslint = new ESLint({
  cwd: path.resolve(import.meta.dirname, '../../..'),
  overrideConfig: tseslint.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => /^(no-restricted-|no-undef$)/.test(ruleId),
});

async function lint(file, code) {
  const [result] = await eslint.lintText(code, { filePath: `packages/${file}` });
  return result.messages;
}

test('a test may use no name that is not defined', async () => {
  expect(await lint('store/test/a.test.ts', 'missing(process);')).toMatchObject([{ ruleId: 'no-undef' }]);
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
