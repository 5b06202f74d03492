import { isDeepStrictEqual } from 'node:util';
import { own } from '@farero/base';
import {
  keysOfPackage,
  keysOfServer,
  type Command,
  type McpServer,
  type Package,
  type PackageRole,
} from '@farero/manifest';

/** Something that a new revision may do and the one before it could not. */
export interface Widening {
  kind: 'command' | 'key' | 'dataDestination' | 'mcpServer' | 'role' | 'workflow';
  name: string;
  /** A phrase that follows the name, such as `is new`. */
  change: string;
}

type Finding = string | false;

export function widenedAccess(before: Package, after: Package): Widening[] {
  const isNew = (old: unknown): Finding[] => [old === undefined && 'is new'];
  return [
    ...compare('command', before.commands, after.commands, compareCommand),
    ...compare('key', keysOfPackage(before), keysOfPackage(after), isNew),
    ...compare('dataDestination', destinationsOf(before), destinationsOf(after), isNew),
    ...compare('mcpServer', before.mcpServers, after.mcpServers, compareServer),
    ...compare('role', before.roles, after.roles, (old, role, name) => [
      ...compareRole(old, role),
      ...findLostIndependence(old, name, after).map((rival) => `is no longer independent of ${rival}`),
    ]),
    ...compare('workflow', before.workflows, after.workflows, (old, { roles }) =>
      roles
        .filter((role) => old?.roles.includes(role) === false && own(after.roles, role)?.readOnly === false)
        .map((role) => `now includes ${role}, which may write`),
    ),
  ];
}

function compare<T>(
  kind: Widening['kind'],
  before: Record<string, T>,
  after: Record<string, T>,
  find: (old: T | undefined, next: T, name: string) => Finding[],
): Widening[] {
  return Object.entries(after).flatMap(([name, next]) =>
    find(own(before, name), next, name).flatMap((change) =>
      change === false ? [] : [{ kind, name, change }],
    ),
  );
}

function compareCommand(old: Command | undefined, next: Command): Finding[] {
  const keys = next.credentials
    .filter((key) => !old?.credentials.includes(key))
    .map((key) => `now receives the key ${key}`);
  if (old === undefined) return ['is new', ...keys];
  return [
    old.readOnly && !next.readOnly && 'is no longer read-only',
    old.workspace === 'none' && next.workspace === 'required' && 'now runs in the workspace',
    ...keys,
  ];
}

/** A server that changes in any way may be another program or address, so each key that it gets is named. */
function compareServer(old: McpServer | undefined, next: McpServer): Finding[] {
  if (isDeepStrictEqual(old, next)) return [];
  const had = new Set(old && keysOfServer(old).map(({ name }) => name));
  return [
    old === undefined ? 'is new' : 'is started or reached differently',
    ...keysOfServer(next).map(({ name }) => `${had.has(name) ? 'still' : 'now'} receives the key ${name}`),
  ];
}

function compareRole(old: PackageRole | undefined, next: PackageRole): Finding[] {
  const browser = next.requires.browser && !old?.requires.browser && 'now uses a browser';
  if (old === undefined) return [!next.readOnly && 'is new, and may write', browser];
  // With no `delegation`, a role may delegate as the root only.
  const reach = ({ delegation }: PackageRole): number => [false, undefined, true].indexOf(delegation);
  return [
    old.readOnly && !next.readOnly && 'is no longer read-only',
    reach(next) > reach(old) && 'may now delegate',
    old.provider !== undefined && old.provider !== next.provider && `no longer has to run on ${old.provider}`,
    browser,
  ];
}

/** Independence is symmetric, so either role may be the one to declare it. */
function findLostIndependence(old: PackageRole | undefined, name: string, { roles }: Package): string[] {
  const declares = (one: string, other: string): boolean =>
    own(roles, one)?.requires.independentFrom.includes(other) ?? false;
  return (old?.requires.independentFrom ?? []).filter(
    (rival) => !declares(name, rival) && !declares(rival, name),
  );
}

function destinationsOf({ commands }: Package): Record<string, true> {
  const destinations = Object.values(commands).flatMap((command) => command.dataDestinations);
  return Object.fromEntries(destinations.map((destination) => [destination, true]));
}
