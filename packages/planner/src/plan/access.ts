import { FareroError, own } from '@farero/base';
import { probeSandbox, realPathOf } from '@farero/sandbox';
import { grantsOf, type SandboxMode, type UserSettings } from '@farero/store';
import type { Enforcement, Grants, Plan } from '@farero/workflows';

export async function chooseEnforcement(
  mode: SandboxMode,
  warn: (text: string) => void,
): Promise<Enforcement> {
  if (mode === 'off') return 'copy';
  const sandbox = await probeSandbox();
  if (sandbox.available) return 'os';
  if (mode === 'required') {
    throw new FareroError('refused', 'no-sandbox', `There is no working sandbox. ${sandbox.reason}`, {
      hint: `${sandbox.fix} Or go without one, with --sandbox auto: writes are then diverted and detected, not prevented.`,
    });
  }
  warn(
    `There is no working sandbox, so writes by read-only roles are diverted and detected, not prevented. ${sandbox.fix}`,
  );
  return 'copy';
}

/** The part of a plan that shows what its sandboxes are given. */
export function plannedAccess(
  user: UserSettings,
  roles: Plan['roles'],
  allowHosts: string[],
): Pick<Plan, keyof Grants | 'providers' | 'allowHosts'> {
  const names = new Set(roles.flatMap(({ models }) => models.map(({ provider }) => provider)));
  const providers = [...names].flatMap((name) => {
    const { hosts = [], writable = [] } = own(user.providers, name) ?? {};
    return hosts.length + writable.length > 0 ? [[name, { hosts, writable }] as const] : [];
  });
  return {
    ...grantsOf(user),
    providers: Object.fromEntries(providers),
    allowHosts: [...new Set(allowHosts)],
  };
}

export function warnOfMissingFolders({ readable }: Grants, warn: (text: string) => void): void {
  for (const folder of readable.filter((path) => realPathOf(path) === undefined))
    warn(`${folder} does not exist. Correct or remove it under "readable" in your settings.json.`);
}
