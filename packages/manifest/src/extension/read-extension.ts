import { checkDocument, nearest, quote, toPointer } from '@farero/base';
import { MAX_INSTRUCTION_CHARACTERS } from '../limits.ts';
import type { Package, Skill } from '../package.ts';
import { OPTIONS_NAMESPACE, withOptions } from '../template-options/read-options.ts';
import { readCommand, readCredential } from './commands.ts';
import type { Extension } from './extension.schema.ts';
import { validateExtension, validateVersion } from './extension.validators.ts';
import { readField } from './fields.ts';
import { readInstructions } from './instructions.ts';
import { readRoles, readTemplate } from './roles.ts';
import type { Scope } from './scope.ts';
import { readSkillRequirements, readSkillSource } from './skills.ts';

const NAMESPACE = 'ai.farero';
const PATH = ['extensions', NAMESPACE];
const VERSION = '0.1';
const EMPTY_EXTENSION: Extension = { version: VERSION };

// Listed here because the schema is not loaded at run time. The compiler checks the list.
const KEYS = Object.keys({
  version: true,
  displayName: true,
  instructions: true,
  instructionsFile: true,
  config: true,
  credentials: true,
  commands: true,
  skills: true,
  skillSource: true,
  roles: true,
  workflows: true,
} satisfies Record<keyof Extension, true>);

export interface Declarations extends Omit<
  Package,
  'name' | 'version' | 'description' | 'skills' | 'mcpServers' | 'components'
> {
  skillRequirements: Record<string, Skill['requires']>;
}

/** What `ai.farero` declares: nothing, when it is absent or cannot be read. */
export async function readExtension(root: Scope, namespaces: string[]): Promise<Declarations> {
  const extension = parseExtension(root, namespaces);
  const scope = root.at(...PATH);
  const declarations: Declarations = {
    displayName: extension.displayName,
    instructions: await readInstructions(extension, scope, MAX_INSTRUCTION_CHARACTERS),
    config: scope.at('config').mapEntries(extension.config, readField),
    credentials: scope.at('credentials').mapEntries(extension.credentials, readCredential),
    commands: scope
      .at('commands')
      .mapEntries(extension.commands, (item, at) => readCommand(item, at, extension)),
    skillRequirements: readSkillRequirements(extension, scope.at('skills')),
    skillSource: extension.skillSource && readSkillSource(extension.skillSource, scope.at('skillSource')),
    roles: await readRoles(extension, scope.at('roles')),
    workflows: scope
      .at('workflows')
      .mapEntries(extension.workflows, (item, at) => readTemplate(item, at, extension)),
  };
  // An unreadable extension has no templates, so checking their options would only add false errors.
  if (extension === EMPTY_EXTENSION && namespaces.includes(NAMESPACE)) return declarations;
  return { ...declarations, workflows: withOptions(declarations.workflows, root, namespaces) };
}

/** Checks the extension's shape, but not its references. */
export function parseExtension(root: Scope, namespaces: string[]): Extension {
  for (const other of namespaces.filter((namespace) => ![NAMESPACE, OPTIONS_NAMESPACE].includes(namespace))) {
    root.reading.findings.addComponent('extension', other, 'It is for another client.');
  }
  return namespaces.includes(NAMESPACE) ? checkExtension(root.at(...PATH)) : EMPTY_EXTENSION;
}

function checkExtension(scope: Scope): Extension {
  const { document, tree, findings } = scope.reading;
  for (const file of tree.links) {
    const message = `A package with the ${NAMESPACE} extension may not hold a link.`;
    findings.error({ file }, { code: 'link', message, fix: 'Replace it with a copy of what it points to.' });
  }

  const head = checkDocument(document, validateVersion, toPointer(PATH));
  if (head.ok && head.value.version !== VERSION) {
    const message = `Version ${quote(head.value.version)} of ${NAMESPACE} is not supported, so nothing in it is used.`;
    const fix = `Use "${VERSION}", or update farero.`;
    scope.at('version').warn({ code: 'unsupported-version', message, fix });
    findings.addComponent('extension', NAMESPACE, message);
    return EMPTY_EXTENSION;
  }

  const checked = findings.accept(checkDocument(document, validateExtension, toPointer(PATH)));
  if (checked === undefined) return EMPTY_EXTENSION;
  findings.addComponent('extension', NAMESPACE);
  for (const key of Object.keys(checked.value).filter((key) => !KEYS.includes(key))) listUnknown(key, scope);
  return checked.value;
}

function listUnknown(key: string, scope: Scope): void {
  const reason =
    key === 'native'
      ? 'It holds hooks for other clients, which this engine does not run.'
      : `${quote(key)} is not a part of ${NAMESPACE} that this engine knows.`;
  scope.reading.findings.addComponent('extension', key, reason);

  const meant = nearest(key, KEYS);
  if (meant !== undefined)
    scope.at(key).warn({ code: 'unknown-key', message: reason, fix: `Did you mean ${meant}?` });
}
