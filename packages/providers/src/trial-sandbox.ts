import { realPathOf, UserEnvironment, workTreeAround, type SandboxPolicy } from '@farero/sandbox';
import { grantsOf, type Engine, type UserSettings } from '@farero/store';

/** The sandbox for trying out an agent or the browser: a read-only role's, with no workspace. */
export function trialPolicy({ home, cwd }: Engine, settings: UserSettings): SandboxPolicy {
  const { readable, hosts } = grantsOf(settings);
  // A plain working folder is not treated as a checkout, since it may hold the agent's own program.
  const user = new UserEnvironment(workTreeAround(realPathOf(cwd) ?? cwd));
  return { user, readable, writable: [], hidden: [home.folder], network: { hosts } };
}
