import { own, type ErrorCode } from '@farero/base';
import type { Component } from '@farero/manifest';
import type { GuidePackage } from '../config/config.ts';
import { explainMissingKey } from '../keys/withheld.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';

/** What the agent that reads the guide is able to do. */
export interface Caller {
  delegation: boolean;
  browser: boolean;
  readOnly: boolean;
  hasKey: (owner: string, key: string) => boolean;
  /** Why the caller is not given one of a package's MCP servers, if it is not. */
  lacksServer: (plugin: string, server: string) => string | undefined;
}

/** The user at the command line or in their own chat. Outside a run there is no team and no browser. */
export const USER_CALLER: Omit<Caller, 'hasKey'> = {
  delegation: false,
  browser: false,
  readOnly: false,
  lacksServer: () => 'It is given only to the roles of a run.',
};

export type Availability = Pick<Component, 'status' | 'reason'>;

type CheckedPackage = Pick<GuidePackage, 'pinned' | 'configProblem'>;
type CommandCaller = Pick<Caller, 'readOnly' | 'hasKey'>;

interface CommandProblem {
  code: ErrorCode;
  reason: string;
  fix?: string;
}

const AVAILABLE: Availability = { status: 'available' };

export function findCommandProblem(
  subject: CheckedPackage,
  name: string,
  caller: CommandCaller,
): CommandProblem | undefined {
  const { owner, package: pack } = subject.pinned;
  const command = own(pack.commands, name);
  const declared = declaredProblem(subject, 'command', name)?.reason;
  if (declared !== undefined) return { code: 'command-unavailable', reason: declared };
  if (caller.readOnly && !command?.readOnly)
    return { code: 'command-writes', reason: 'It may write, so a read-only role cannot run it.' };
  if (subject.configProblem !== undefined) {
    const { code, message, hint } = subject.configProblem;
    return { code, reason: message, fix: hint };
  }
  const key = command?.credentials.find(
    (it) => own(pack.credentials, it)?.required && !caller.hasKey(owner, it),
  );
  return key === undefined ? undefined : missingKey(subject.pinned, key);
}

export function missingKey(pinned: PinnedPackage, key: string): Required<CommandProblem> {
  const { cause, fix } = explainMissingKey(pinned, key);
  return { code: 'missing-key', reason: `It needs the key ${key}, which ${cause}`, fix };
}

export function commandAvailability(
  subject: CheckedPackage,
  name: string,
  caller: CommandCaller,
): Availability {
  const problem = findCommandProblem(subject, name, caller);
  return problem ? unavailable([problem.reason, problem.fix ?? []].flat().join(' ')) : AVAILABLE;
}

/** Does not check a role's models or browser, which only a plan can do. */
export function availabilityOf(
  subject: CheckedPackage,
  kind: Component['kind'],
  name: string,
  caller: Caller,
): Availability {
  const { name: plugin, package: pack } = subject.pinned;
  const needs = (needed: 'command' | 'role', names: string[] = [], by = caller): Availability => {
    for (const other of names) {
      const { reason } = availabilityOf(subject, needed, other, by);
      if (reason !== undefined) return unavailable(`It needs the ${needed} ${other}. ${reason}`);
    }
    return AVAILABLE;
  };
  const declared = declaredProblem(subject, kind, name);
  if (declared !== undefined) return declared;

  switch (kind) {
    case 'command':
      return commandAvailability(subject, name, caller);
    case 'skill': {
      const requires = own(pack.skills, name)?.requires;
      if (requires?.delegation && !caller.delegation)
        return unavailable('It needs a caller that may delegate.');
      if (requires?.browser && !caller.browser) return unavailable('It needs a caller that has a browser.');
      return needs('command', requires?.commands);
    }
    case 'role': {
      const role = own(pack.roles, name);
      return needs('command', role?.requires.commands, { ...caller, readOnly: role?.readOnly ?? false });
    }
    case 'workflow':
      return needs('role', own(pack.workflows, name)?.roles);
    case 'mcpServer': {
      const reason = caller.lacksServer(plugin, name);
      return reason === undefined ? AVAILABLE : unavailable(reason);
    }
    case 'extension':
    case 'feature':
      return AVAILABLE;
  }
}

/** Why no caller can use the component, if so. */
function declaredProblem(
  { pinned }: CheckedPackage,
  kind: Component['kind'],
  name: string,
): Availability | undefined {
  const found = pinned.package.components.find((other) => other.kind === kind && other.name === name);
  return found === undefined || found.status === 'available'
    ? undefined
    : { status: found.status, reason: found.reason };
}

function unavailable(reason: string): Availability {
  return { status: 'unavailable', reason };
}
