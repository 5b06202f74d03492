import path from 'node:path';
import { furtherEntries, layers, libraryOwners } from './layers.mjs';

/** @import { Rule } from 'eslint' */
/** @import { Node } from 'estree' */

const packagesFolder = path.resolve(import.meta.dirname, '../../packages');
const testHelpers = path.resolve(import.meta.dirname, '../testing');

/**
 * ESLint's own `no-restricted-imports` sees neither `import()` nor where a relative path leads.
 * @type {Rule.RuleModule}
 */
export const importDirection = {
  meta: {
    type: 'problem',
    schema: [],
    messages: {
      unlisted: 'Give {{own}} its place in tools/lint/layers.mjs.',
      direction: '{{own}} may import only the packages before it in tools/lint/layers.mjs, not {{target}}.',
      deep: 'Import @farero/{{target}} by its entry, and export what you need from there.',
      escape: '{{specifier}} leaves the {{own}} package. Import another package by its name.',
      library: 'Only {{owner}} may import {{specifier}}.',
    },
  },
  create(context) {
    const own = packageOf(context.filename);
    if (!layers.includes(own)) {
      return { Program: (node) => context.report({ node, messageId: 'unlisted', data: { own } }) };
    }
    return onImport((specifier, node) => {
      const problem = findProblem(specifier, context.filename);
      if (problem) context.report({ node, ...problem });
    });
  },
};

/**
 * @param {string} specifier
 * @param {string} file
 * @returns {{ messageId: string, data: Record<string, string> } | undefined}
 */
function findProblem(specifier, file) {
  const own = packageOf(file);
  if (specifier.startsWith('.') || path.isAbsolute(specifier)) {
    const reached = path.resolve(path.dirname(file), specifier);
    const isTestHelper = !isSource(file) && path.dirname(reached) === testHelpers;
    return packageOf(reached) === own || isTestHelper
      ? undefined
      : { messageId: 'escape', data: { own, specifier } };
  }
  const [head = '', target = '', ...subpath] = specifier.split('/');
  if (head === '@farero') {
    if (subpath.length > 0 && !furtherEntries.has(specifier)) return { messageId: 'deep', data: { target } };
    // A package's tests use its own entry; in its source that would be a cycle.
    const allowed = layers.slice(0, layers.indexOf(own) + (isSource(file) ? 0 : 1));
    return allowed.includes(target) ? undefined : { messageId: 'direction', data: { own, target } };
  }
  const owner = libraryOwners.get(head) ?? own;
  return owner === own ? undefined : { messageId: 'library', data: { owner, specifier } };
}

/**
 * Visits every way to name another module with a fixed string.
 * @param {(specifier: string, node: Node) => void} visit
 * @returns {Rule.RuleListener}
 */
function onImport(visit) {
  const importers =
    ':matches(ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression, TSImportType)';
  /** @param {Node} node */
  const visitName = (node) => {
    if (node.type === 'Literal') visit(String(node.value), node);
    if (node.type === 'TemplateLiteral') visit(node.quasis[0]?.value.raw ?? '', node);
  };
  return {
    [`${importers} > .source`]: visitName,
    'CallExpression[callee.name="require"] > .arguments': visitName,
  };
}

/**
 * @param {string} file
 * @returns {string} The file's folder under `packages/`, or `..` outside it.
 */
function packageOf(file) {
  return path.relative(packagesFolder, file).split(path.sep)[0] ?? '';
}

/**
 * @param {string} file
 * @returns {boolean}
 */
function isSource(file) {
  return path.relative(packagesFolder, file).split(path.sep)[1] === 'src';
}
