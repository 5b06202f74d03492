import type { RunView } from '@farero/history';
import type { NewRole, SavedRoles, SaveOptions } from '@farero/planner';
import type { RoleDescription } from '@farero/roles';
import type { StartOptions } from './options.ts';

/** A role is named by its selector, or by a bare name that only one role has. A choice that would weaken a package is refused. */
export interface Roles {
  list(): Promise<RoleDescription[]>;
  show(role: string): Promise<RoleDescription>;
  create(name: string, role?: NewRole): Promise<SavedRoles>;
  remove(name: string, options?: SaveOptions): Promise<SavedRoles>;
  /** Takes choices such as `opus:high`, in order of preference. */
  setModels(role: string, models: string[], options?: SaveOptions): Promise<SavedRoles>;
  bind(role: string, localRole: string, options?: SaveOptions): Promise<SavedRoles>;
  /** Drops the role's binding and model list from one file. */
  reset(role: string, options?: SaveOptions): Promise<SavedRoles>;
  /** Saves models from the user's providers for those of a package's roles that need them. */
  setup(packageName: string, options?: SaveOptions): Promise<SavedRoles>;
  /** A run of that one role. */
  run(role: string, options?: StartOptions): Promise<RunView>;
}
