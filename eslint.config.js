import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { purityRules } from './tools/lint/purity.mjs';

export default defineConfig(
  globalIgnores(['**/dist/', '.nx/', 'tools/stores/test/keys/']),
  {
    name: 'all code',
    extends: [js.configs.recommended, tseslint.configs.recommended],
    languageOptions: { globals: globals.nodeBuiltin },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    name: 'source, with type information',
    files: ['packages/*/src/**/*.{ts,tsx}', 'tools/**/*.ts'],
    ignores: ['**/test/**'],
    extends: [tseslint.configs.strictTypeChecked],
    // One program for all files. With one for each package, `eslint .` runs out of memory.
    languageOptions: { parserOptions: { project: 'tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/consistent-type-imports': [
        'error',
        { fixStyle: 'inline-type-imports', disallowTypeAnnotations: false },
      ],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // The types that find a misspelt flag or an unlisted event are empty when there is none.
      '@typescript-eslint/no-generated-empty-object-type': 'off',
      '@typescript-eslint/no-unnecessary-condition': [
        'error',
        { allowConstantLoopConditions: 'only-allowed-literals' },
      ],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowAny: false, allowBoolean: false, allowNullish: false, allowRegExp: false },
      ],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: false },
      ],
    },
  },
  // No type checker reads them, and some are skipped in CI.
  { name: 'tests', files: ['**/test/**/*.ts'], rules: { 'no-undef': 'error' } },
  {
    name: 'launchers',
    files: ['tools/build/launch/*.cjs'],
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  { name: 'pure packages', files: ['packages/{roles,workflows}/src/**/*.ts'], rules: purityRules },
);
