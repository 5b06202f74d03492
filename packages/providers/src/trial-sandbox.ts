import { realPathOf, UserEnvironment, workTreeAround, type SandboxPolicy } from '@farero/sandbox';
import { grantsOf, type Engine, type UserSettings } from '@farero/store';

/** The sandbox of an agent or a browser that is only tried: that of a read-only role, with no workspace. */
export function trialPolicy({ home, cwd }: Engine, settings: UserSettings): SandboxPolicy {
  const { readable, hosts } = grantsOf(settings);
  // Only a repository counts as a checkout here. People also type this in the folder of the agent's own program.
  const user = new UserEnvironment(workTreeAround(realPathOf(cwd) ?? cwd));
  return { user, readable, writable: [], hidden: [home.folder], network: { hosts } };
}
