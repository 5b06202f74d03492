import type { RoleDescription } from '@farero/roles';

export interface SaveOptions {
  /** Saves in the project file, not in the user's settings. */
  project?: boolean;
}

export interface NewRole extends SaveOptions {
  title?: string;
  description?: string;
  instructions?: string;
  instructionsFile?: string;
  readOnly?: boolean;
  delegation?: boolean;
  concurrent?: boolean;
  models?: string[];
}

export interface SavedRoles {
  /** Absent if there was nothing to save. */
  file?: string;
  /** As they now stand, with both files applied. */
  roles: RoleDescription[];
}
