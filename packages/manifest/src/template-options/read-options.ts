import { checkDocument, nearest, quote, suggest, toPointer } from '@farero/base';
import type { Scope } from '../extension/scope.ts';
import type { Template } from '../package.ts';
import { validateOptionsExtension } from './options.validators.ts';
import { ROLE_OPTIONS } from './role-options.ts';

export const OPTIONS_NAMESPACE = 'dev.farero-workflows';
const PATH = ['extensions', OPTIONS_NAMESPACE];

export function withOptions(
  templates: Record<string, Template>,
  root: Scope,
  namespaces: string[],
): Record<string, Template> {
  const { document, findings } = root.reading;
  for (const namespace of namespaces) warnIfMisspelt(namespace, root.at('extensions', namespace));
  if (!namespaces.includes(OPTIONS_NAMESPACE)) return templates;

  const checked = findings.accept(checkDocument(document, validateOptionsExtension, toPointer(PATH)));
  if (checked === undefined) return templates;
  findings.addComponent('extension', OPTIONS_NAMESPACE);
  const options = new Map(Object.entries(checked.value.workflows ?? {}));
  const scope = root.at(...PATH, 'workflows');
  for (const name of options.keys()) scope.at(name).checkReference('template', name, templates);
  return scope.mapEntries(templates, (template, at, name) => {
    const given = options.get(name) ?? {};
    for (const option of ROLE_OPTIONS) checkRoles(given[option] ?? [], template, at.at(option));
    return { ...template, ...given };
  });
}

function checkRoles(named: string[], { roles }: Template, scope: Scope): void {
  const known = new Set([...roles, 'all']);
  for (const [index, role] of named.entries()) {
    if (known.has(role) || scope.reading.findings.isFull) continue;
    scope.at(index).error({
      code: 'unknown-reference',
      message: `The template requires ${quote(role)}, which is not one of its roles.`,
      fix: suggest(role, [...known], ''),
    });
  }
}

function warnIfMisspelt(namespace: string, scope: Scope): void {
  if (namespace === OPTIONS_NAMESPACE || nearest(namespace, [OPTIONS_NAMESPACE]) === undefined) return;
  scope.warn({
    code: 'unknown-key',
    message: `${quote(namespace)} is taken for another client's extension, and is ignored.`,
    fix: `Did you mean ${OPTIONS_NAMESPACE}?`,
  });
}
