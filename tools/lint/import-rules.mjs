// The configuration of dependency-cruiser. `$1` stands for the first group that `from.path` matched.
import { layers } from './layers.mjs';

/** @type {(names: string[]) => string} */
const anyOf = (names) => `^packages/(${names.join('|')})/`;

/** @type {import('dependency-cruiser').IForbiddenRuleType[]} */
const rules = [
  {
    name: 'no-circles',
    comment: 'Move what both files need, even if it is only a type, into a third.',
    from: {},
    to: { circular: true },
  },
  ...layers.map((name, index) => ({
    name: 'layers',
    comment: 'A package may import only those before it in tools/lint/layers.mjs.',
    from: { path: anyOf([name]) },
    to: { path: '^packages/', pathNot: anyOf(layers.slice(0, index + 1)) },
  })),
  {
    name: 'unlisted-package',
    comment: 'Give the package its place in tools/lint/layers.mjs.',
    from: { path: '^packages/', pathNot: anyOf(layers) },
    to: {},
  },
  {
    name: 'front-ends-use-sdk',
    comment: 'Add what the front end needs to the API of @farero/sdk.',
    from: { path: '^packages/(console|cli)/src/' },
    to: { path: '^packages/', pathNot: anyOf(['base', 'sdk', 'console', 'cli']) },
  },
  {
    name: 'by-name-only',
    comment: 'Import another package by its name, such as @farero/base.',
    from: { path: '^packages/([^/]+)/' },
    to: { dependencyTypes: ['local'], pathNot: ['^packages/$1/', '^tools/testing/', '^package\\.json$'] },
  },
  {
    name: 'by-entry-only',
    comment: 'Import a package by its entry, and export what you need from there.',
    from: {},
    to: { path: '^@farero/', couldNotResolve: true },
  },
  {
    name: 'not-own-entry',
    comment: 'Import a file of the same package by its relative path.',
    from: { path: '^packages/([^/]+)/src/' },
    to: { path: '^packages/$1/src/', dependencyTypesNot: ['local'] },
  },
  {
    name: 'test-helpers-in-tests',
    comment: 'Only tests may import tools/testing.',
    from: { path: '^packages/[^/]+/src/' },
    to: { path: '^tools/testing/' },
  },
  {
    name: 'sql-in-store',
    comment: 'Only the store may use the SQLite driver.',
    from: { path: '^packages/', pathNot: '^packages/store/' },
    to: { path: '(^|/)better-sqlite3(/|$)' },
  },
];

/** @type {import('dependency-cruiser').IConfiguration} */
export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    // Count imports of types too.
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
