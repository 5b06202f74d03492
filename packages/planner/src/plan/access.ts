import { checkHosts, FareroError, own } from '@farero/base';
import { probeSandbox, realPathOf } from '@farero/sandbox';
import {
  grantsOf,
  loadSettings,
  readEventsOfType,
  type Engine,
  type SandboxMode,
  type UserSettings,
} from '@farero/store';
import type { Enforcement, Grants, Plan } from '@farero/workflows';
import type { PlanOptions } from '../plan/plan-options.ts';
import { providersUsedBy } from '../roles/role-context.ts';

export async function chooseEnforcement(
  mode: SandboxMode,
  warn: (text: string) => void,
): Promise<Enforcement> {
  if (mode === 'off') return 'copy';
  if (mode === 'required') {
    await requireSandbox(
      'Or go without one, with --sandbox auto: writes are then diverted and detected, not prevented.',
    );
    return 'os';
  }
  const sandbox = await probeSandbox();
  if (sandbox.available) return 'os';
  warn(
    `There is no working sandbox, so writes by read-only roles are diverted and detected, not prevented. ${sandbox.fix}`,
  );
  return 'copy';
}

/** `advice` follows the remedy in the hint. */
export async function requireSandbox(advice: string): Promise<void> {
  const sandbox = await probeSandbox();
  if (sandbox.available) return;
  throw new FareroError('refused', 'no-sandbox', `There is no working sandbox. ${sandbox.reason}`, {
    hint: `${sandbox.fix} ${advice}`,
  });
}

/** The folders and hosts that a plan gives its sandboxes. */
export function plannedAccess(
  user: UserSettings,
  roles: Plan['roles'],
  allowHosts: string[],
): Pick<Plan, keyof Grants | 'providers' | 'allowHosts'> {
  const providers = providersUsedBy(roles).flatMap((name) => {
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

/** The access for a follow-up or rerun of run `id`: the current settings, plus the hosts that it was allowed. */
export async function inheritAccess(
  engine: Engine,
  id: string,
  plan: Plan,
  { allowHosts }: Pick<PlanOptions, 'allowHosts'>,
): Promise<Partial<Plan>> {
  const { user } = await loadSettings(engine.home, engine.home.folder);
  return plannedAccess(user, plan.roles, [...hostsAllowedIn(engine, id, plan), ...checkHosts(allowHosts)]);
}

/** The hosts that run `id` was allowed, when it was started or resumed. */
export function hostsAllowedIn({ database }: Engine, id: string, plan: Plan): string[] {
  const resumed = readEventsOfType(database, id, 'run.resumed').flatMap((event) => event.allowHosts ?? []);
  return [...(plan.allowHosts ?? []), ...resumed];
}
