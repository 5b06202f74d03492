import type {
  Approval,
  ChosenKey,
  CommandOptions,
  CommandOutput,
  ConfigChange,
  ConfigView,
  Enabled,
  Guide,
  GuideRequest,
  Installed,
  InstallOptions,
  KeyStatus,
  ListedPackage,
  PackageListing,
  Removal,
  RemoveOptions,
  Review,
  Synced,
} from '@farero/plugins';
import type { Directory } from '@farero/store';

export interface Plugins {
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
  /**
   * Runs a command of an installed package in the working folder.
   * One that fails or is stopped is thrown, with its `CommandOutput` as the error's details.
   */
  run(name: string, command: string, options?: CommandOptions): Promise<CommandOutput>;
  /** What `plugin_guide` gives. */
  guide(request?: GuideRequest): Promise<Guide>;
  keys: Keys;
  /** What the signed directories offer. With `text`, the packages that have each of its words. */
  search(text?: string): Promise<ListedPackage[]>;
  directories: {
    /** Refused unless its index verifies. Adding a name again replaces its address and keys. */
    add(directory: Omit<Directory, 'sequence'>): Promise<Directory>;
    /** Packages that were installed from it stay. */
    remove(name: string): Promise<void>;
    list(): Promise<Directory[]>;
  };
}

/** Nothing here gives a value back. `key` may be left out for a package that has just one. */
export interface Keys {
  list(name: string): Promise<KeyStatus[]>;
  /** What `set` would accept, for a front end that is about to ask for the value. */
  describe(name: string, key?: string): Promise<ChosenKey>;
  set(name: string, key: string | undefined, value: string): Promise<KeyStatus>;
  unset(name: string, key?: string): Promise<KeyStatus>;
}
