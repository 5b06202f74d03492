import type {
  Approval,
  ConfigChange,
  ConfigView,
  Enabled,
  Installed,
  InstallOptions,
  PackageListing,
  Removal,
  RemoveOptions,
  Review,
  Synced,
} from '@farero/plugins';
import type { PluginCommands } from './plugin-commands.ts';
import type { PluginSources } from './plugin-sources.ts';

export interface Plugins extends PluginSources, PluginCommands {
  /** The review of a source, or of a package by name. For a day, `install` takes its digest as a source. */
  inspect(source: string, options?: Pick<InstallOptions, 'sha256'>): Promise<Review>;
  /** Copies a source into a revision, and installs it if `approve` accepts the review. */
  install(source: string, options: InstallOptions): Promise<Installed>;
  /** By default, from where the package was installed. Refused if it conflicts with saved choices. */
  update(name: string, options: InstallOptions & { source?: string }): Promise<Installed>;
  /** Goes back to the revision that the last update replaced. Refused as an update would be. */
  rollback(name: string): Promise<PackageListing>;
  enable(name: string): Promise<Enabled>;
  /** Nothing new starts from it, in any project, until it is enabled. */
  disable(name: string): Promise<Enabled>;
  remove(name: string, options: RemoveOptions): Promise<Removal>;
  /** Installs exactly what the project file pins; with `projectRef`, the file as it is at that git ref. */
  sync(options: Approval & { projectRef?: string }): Promise<Synced[]>;
  /** What each name stands for in the working folder: the project's pin, else the user's installation. */
  list(): Promise<PackageListing[]>;
  /** Saves all of the change or none of it. With no change, it only shows. */
  config(name: string, change?: ConfigChange): Promise<ConfigView>;
}
