import { own } from '@farero/base';
import type { Component, Package } from '@farero/manifest';

/** What the agent that reads the guide is able to do. */
export interface Caller {
  delegation: boolean;
  browser: boolean;
}

export type Availability = Pick<Component, 'status' | 'reason'>;

const NO_COMMANDS = 'This release of farero does not run package commands.';

export function commandAvailability(pack: Package, name: string): Availability {
  return declaredProblem(pack, 'command', name) ?? unavailable(NO_COMMANDS);
}

export function skillAvailability(pack: Package, name: string, caller: Caller): Availability {
  const declared = declaredProblem(pack, 'skill', name);
  if (declared !== undefined) return declared;

  const requires = own(pack.skills, name)?.requires;
  if (requires?.delegation && !caller.delegation) return unavailable('It needs a caller that may delegate.');
  if (requires?.browser && !caller.browser) return unavailable('It needs a caller that has a browser.');
  for (const command of requires?.commands ?? []) {
    const { reason } = commandAvailability(pack, command);
    if (reason !== undefined) return unavailable(`It needs the command ${command}. ${reason}`);
  }
  return { status: 'available' };
}

/** Why no caller can use the component, if so. */
function declaredProblem(pack: Package, kind: Component['kind'], name: string): Availability | undefined {
  const found = pack.components.find((component) => component.kind === kind && component.name === name);
  return found === undefined || found.status === 'available'
    ? undefined
    : { status: found.status, reason: found.reason };
}

function unavailable(reason: string): Availability {
  return { status: 'unavailable', reason };
}
