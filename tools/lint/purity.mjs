import { builtinModules } from 'node:module';

const message = 'This package is pure: time, ids and facts about the machine come in as data.';

const impureGlobals = [
  ...['Date', 'performance', 'crypto', 'process', 'fetch', 'console', 'require', 'global', 'globalThis'],
  ...['setTimeout', 'setInterval', 'setImmediate', 'clearTimeout', 'clearInterval', 'clearImmediate'],
  'queueMicrotask',
];

/**
 * For code whose decisions must replay to the same state, on any host.
 * @type {import('eslint').Linter.RulesRecord}
 */
export const purityRules = {
  'no-restricted-imports': [
    'error',
    { paths: builtinModules.map((name) => ({ name, message })), patterns: [{ regex: '^node:', message }] },
  ],
  'no-restricted-globals': ['error', ...impureGlobals.map((name) => ({ name, message }))],
  'no-restricted-properties': ['error', { object: 'Math', property: 'random', message }],
  'no-restricted-syntax': ['error', { selector: 'ImportExpression', message }],
};
