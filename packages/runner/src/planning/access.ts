import { checkHostEntry, FareroError, isWithin, own } from '@farero/base';
import {
  foreignGitFolders,
  probeSandbox,
  realPathOf,
  topOf,
  UserEnvironment,
  type SandboxPolicy,
  type Workspace,
} from '@farero/sandbox';
import type { Home, Settings, UserSettings } from '@farero/store';
import type { Enforcement, Grants, Plan } from '@farero/workflows';
import type { SandboxMode } from '../api/options.ts';

export function sandboxMode(
  { user, project }: Settings,
  asked: SandboxMode | undefined,
  onlyBuiltIn: boolean,
): SandboxMode {
  return asked ?? project.sandbox ?? user.sandbox ?? (onlyBuiltIn ? 'auto' : 'required');
}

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

/** What the person's settings give to every sandbox. */
export function grantsOf({ readable = [], writable = [], hosts = [], passEnv = [] }: UserSettings): Grants {
  return { readable, writable, hosts, passEnv };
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

/** Refuses an entry that is no host. `flag` is where the person gave them. */
export function checkHosts(entries: string[] = [], flag = '--allow-host'): string[] {
  for (const entry of entries) {
    const problem = checkHostEntry(entry);
    if (problem)
      throw new FareroError('usage', 'invalid-host', `${flag}: ${problem.message}`, { hint: problem.fix });
  }
  return entries;
}

export function warnOfMissingFolders({ readable }: Grants, warn: (text: string) => void): void {
  for (const folder of readable.filter((path) => realPathOf(path) === undefined))
    warn(`${folder} does not exist. Correct or remove it under "readable" in your settings.json.`);
}

/** Agents could change the database, the settings or a revision there. */
export function keepOutOfEngineHome(home: Home, workspace: Workspace): void {
  if (!isWithin(realPathOf(home.folder) ?? home.folder, workspace.path)) return;
  const message = `${workspace.path} is in farero's home folder, which agents and commands may not see.`;
  throw new FareroError('refused', 'workspace-in-home', message, {
    hint: 'Work in another folder, or set FARERO_HOME to one that holds no work of yours.',
  });
}

export function holdsUserHome(workspace: Workspace): boolean {
  const home = realPathOf(new UserEnvironment().home);
  return home !== undefined && isWithin(topOf(workspace), home);
}

/** Whoever works there would have the person's keys and logins. */
export function keepOutOfUserHome(workspace: Workspace): void {
  if (!holdsUserHome(workspace)) return;
  const top = topOf(workspace);
  const place = top === workspace.path ? top : `${workspace.path} is in the repository ${top}, and that`;
  const message = `${place} is or holds your home folder, with your keys and logins.`;
  throw new FareroError('refused', 'workspace-holds-home', message, {
    hint: "Work in a project's own folder, or name one with -C. Inside a repository of dotfiles, run git init there first.",
  });
}

/** Agents would be shown whatever the workspace's `.git` leads to. */
export async function keepOutOfOtherRepositories(
  workspace: Workspace,
  policy: Pick<SandboxPolicy, 'user' | 'readable' | 'hidden'>,
): Promise<void> {
  const folders = await foreignGitFolders(workspace, policy);
  if (folders.length === 0) return;
  const message = `Git in ${topOf(workspace)} reads from ${folders.join(' and ')}, which may belong to something else.`;
  const entries = folders.map((folder) => JSON.stringify(folder)).join(', ');
  throw new FareroError('refused', 'foreign-git', message, {
    hint: `If you set that up and agents may read it, add ${entries} to "readable" in your settings.json. If you moved a worktree, run: git worktree repair`,
  });
}
