import { UserEnvironment, type SandboxPolicy } from '@farero/sandbox';
import type { Home, UserSettings } from '@farero/store';
import { grantsOf } from '../planning/access.ts';

/**
 * The sandbox of an agent or a browser that is only tried: that of a read-only role, with no workspace. Links in the
 * checkout that holds `cwd` are not followed.
 */
export function trialPolicy(home: Home, settings: UserSettings, cwd?: string): SandboxPolicy {
  const { readable, hosts } = grantsOf(settings);
  return {
    user: new UserEnvironment(cwd),
    readable,
    writable: [],
    hidden: [home.folder],
    network: { hosts },
  };
}
