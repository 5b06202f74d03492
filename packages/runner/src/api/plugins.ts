import type { ConfigChange, ConfigView, Installed, InstallOptions } from '@farero/plugins';
import type { Installation } from '@farero/store';
import type { PluginCommands } from './plugin-commands.ts';
import type { PluginSources } from './plugin-sources.ts';

export interface Plugins extends PluginSources, PluginCommands {
  /** Copies a folder into a revision, and installs it if `approve` accepts the review. */
  install(source: string, options: InstallOptions): Promise<Installed>;
  /** By default, from where the package was installed. Refused if it conflicts with saved choices. */
  update(name: string, options: InstallOptions & { source?: string }): Promise<Installed>;
  list(): Promise<Installation[]>;
  /** Saves all of the change or none of it. With no change, it only shows. */
  config(name: string, change?: ConfigChange): Promise<ConfigView>;
}
