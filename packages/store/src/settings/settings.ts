import type { LocalRole } from '@farero/roles';
import type { ProjectFile, UserFile } from './settings.schema.ts';

/** Whose file it is: the user's `settings.json` or the project's `farero.json`. */
export type SettingsKind = 'user' | 'project';

/** A file's contents, with each local role's `instructionsFile` also read into its `instructions`. */
type Loaded<File> = Omit<File, 'roles'> & { roles?: Record<string, LocalRole> };

/** Its `readable` and `writable` paths are absolute. */
export type UserSettings = Loaded<UserFile>;
export type ProjectSettings = Loaded<ProjectFile>;

/** Both files, unmerged. An absent one is empty. Look names up with `own`. */
export interface Settings {
  user: UserSettings;
  project: ProjectSettings;
  projectFile?: string;
}
