import { loadReaders } from '@farero/agent-files';
import {
  checkHostEntry,
  decodeText,
  quote,
  readDocument,
  toPointer,
  type Diagnostic,
  type JsonDocument,
  type JsonPath,
  type Validator,
} from '@farero/base';
import { ROLE_OPTIONS } from '@farero/manifest';
import { findRole, type LocalRole } from '@farero/roles';
import { toLocalRole } from './agent-files.ts';
import { DURATION_HINT, durationOf } from './duration.ts';
import { expandTilde, type Reader } from './readers.ts';
import { refuseSettings } from './refusal.ts';
import type { ProjectFile, UserFile } from './settings.schema.ts';
import type { ProjectSettings, UserSettings } from './settings.ts';
import { isProjectFile, isUserFile } from './settings.validators.ts';

type Problem = Pick<Diagnostic, 'code' | 'message' | 'fix'>;

/** Clearer messages than "unknown key" for a key that belongs in the other file, by its JSON Pointer. */
const NOT_FOR_USER = new Map([
  ['/plugins', misplaced('Only a project file can pin packages.', "Move it to the project's farero.json.")],
]);
const NOT_FOR_PROJECT = new Map(
  Object.entries({
    '/providers': 'cannot name providers',
    '/writable': 'cannot make folders writable',
    '/readable': 'cannot make folders readable',
    '/hosts': 'cannot allow hosts',
    '/passEnv': 'cannot pass variables',
    '/notify': 'cannot name a program to notify',
    '/browser': 'cannot name a browser',
    '/readOnlyServers': 'cannot give servers to read-only roles',
    '/sandbox': 'can only set sandbox to "required"',
  }).map(([key, rule]) => [key, misplaced(`A project file ${rule}.`, 'Move it to your own settings.json.')]),
);

export async function parseUserSettings(
  file: string,
  bytes: Uint8Array,
  read: Reader,
): Promise<UserSettings> {
  const { value, document } = checkShape(file, bytes, isUserFile, NOT_FOR_USER);
  checkHosts(document, ['hosts'], value.hosts);
  const providers = Object.entries(value.providers ?? {});
  for (const [name, { profile, command, hosts }] of providers) {
    checkHosts(document, ['providers', name, 'hosts'], hosts);
    if (profile !== undefined || command !== undefined) continue;
    refuse(document, ['providers', name], {
      code: 'missing-key',
      message: `The provider ${name} names no agent.`,
      fix: 'Add "profile" or "command".',
    });
  }
  const settings = withFullPaths(await checkSharedKeys(value, document, read));
  if (value.notify) settings.notify = value.notify.map(expandTilde);
  if (value.providers === undefined) return settings;
  return {
    ...settings,
    providers: Object.fromEntries(providers.map(([name, one]) => [name, withFullPaths(one)])),
  };
}

function checkHosts(document: JsonDocument, at: JsonPath, hosts: string[] = []): void {
  for (const [index, entry] of hosts.entries()) {
    const problem = checkHostEntry(entry);
    if (problem) refuse(document, [...at, index], { code: 'invalid-value', ...problem });
  }
}

function withFullPaths<Section extends Pick<UserFile, 'readable' | 'writable'>>(section: Section): Section {
  const { readable, writable } = section;
  return {
    ...section,
    ...(readable && { readable: readable.map(expandTilde) }),
    ...(writable && { writable: writable.map(expandTilde) }),
  };
}

export async function parseProjectSettings(
  file: string,
  bytes: Uint8Array,
  read: Reader,
): Promise<ProjectSettings> {
  const { value, document } = checkShape(file, bytes, isProjectFile, NOT_FOR_PROJECT);
  return checkSharedKeys(value, document, read);
}

function checkShape<File>(
  file: string,
  bytes: Uint8Array,
  validator: Validator<File>,
  rewordings: ReadonlyMap<string | undefined, Problem>,
): { value: File; document: JsonDocument } {
  const result = readDocument(bytes, validator, { file, comments: true });
  if (result.ok) return result;
  throw refuseSettings(result.diagnostics.map((found) => ({ ...found, ...rewordings.get(found.pointer) })));
}

/** Checks what the schema cannot, and reads instruction files, for the keys that both files have. */
async function checkSharedKeys<File extends UserFile | ProjectFile>(
  value: File,
  document: JsonDocument,
  read: Reader,
): Promise<File> {
  checkDurations(document, value.limits);
  checkTemplates(document, value.workflows);
  if (value.roles === undefined) return value;
  const roles = new Map<string, LocalRole>();
  for (const [name, role] of Object.entries(value.roles))
    roles.set(name, await readRole(document, name, role, read));
  return { ...value, roles: Object.fromEntries(roles) };
}

function checkDurations(document: JsonDocument, limits: UserFile['limits'] = {}): void {
  for (const key of ['timeout', 'idleTimeout', 'maxWait'] as const) {
    const text = limits[key];
    if (text === undefined || durationOf(text, key === 'maxWait' ? 0 : 1) !== undefined) continue;
    const message = `${key} cannot be ${quote(text)}.`;
    refuse(document, ['limits', key], { code: 'invalid-value', message, fix: DURATION_HINT });
  }
}

function checkTemplates(document: JsonDocument, templates: UserFile['workflows'] = {}): void {
  for (const [name, template] of Object.entries(templates)) {
    for (const option of ROLE_OPTIONS) {
      for (const [index, role] of (template[option] ?? []).entries()) {
        const found = findRole(role, template.roles);
        if (found.ok || role === 'all') continue;
        const { code, hint: fix } = found.problem;
        const message = `The template ${name} requires ${quote(role)}, which does not name one of its roles.`;
        refuse(document, ['workflows', name, option, index], { code, message, fix });
      }
    }
  }
}

async function readRole(
  document: JsonDocument,
  name: string,
  { instructionsFile, ...role }: NonNullable<UserFile['roles']>[string],
  read: Reader,
): Promise<LocalRole> {
  if (role.requires?.independentFrom?.includes(name)) {
    const message = `The role ${name} cannot be independent of itself.`;
    const at = ['roles', name, 'requires', 'independentFrom'];
    refuse(document, at, { code: 'invalid-value', message, fix: 'Name another role.' });
  }
  if (instructionsFile === undefined) return role;
  const fail = (problem: Problem): never => refuse(document, ['roles', name, 'instructionsFile'], problem);
  if (role.instructions !== undefined) {
    const message = `The role ${name} has both instructions and instructionsFile.`;
    fail({ code: 'conflicting-keys', message, fix: 'Keep one of the two.' });
  }
  const fromFile = await readInstructions(instructionsFile, read, fail);
  // An agent file's role is concurrent only because it is read-only.
  return {
    ...fromFile,
    ...(role.readOnly === false && { concurrent: undefined }),
    ...role,
    instructionsFile,
  };
}

/** An agent file also gives the role's access, description and models, where the settings do not. */
async function readInstructions(
  name: string,
  read: Reader,
  fail: (problem: Problem) => never,
): Promise<LocalRole> {
  const file = await read(name);
  if (!file.ok) fail({ code: 'unreadable-file', message: `${quote(name)} ${file.problem}.`, fix: file.fix });
  const decoded = decodeText(file.bytes, name);
  if (!decoded.ok)
    fail({ code: 'not-utf8', message: `${quote(name)} is not UTF-8 text.`, fix: 'Save it as UTF-8.' });
  // Line ends are normalized, so that a checkout on Windows gives the same plan.
  const text = decoded.text.replaceAll('\r\n', '\n');
  const mayBeAgent = /^\s*---/.test(text) || /\.toml$/i.test(name);
  const agent = mayBeAgent ? (await loadReaders()).readIfAgent(text, name) : undefined;
  return agent ? toLocalRole(name, agent) : { instructions: text };
}

function refuse(document: JsonDocument, at: JsonPath, problem: Problem): never {
  const pointer = toPointer(at);
  throw refuseSettings([
    { severity: 'error', file: document.file, line: document.lineOf(pointer), pointer, ...problem },
  ]);
}

function misplaced(message: string, fix: string): Problem {
  return { code: 'not-allowed-here', message, fix };
}
