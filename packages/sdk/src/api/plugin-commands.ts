import type {
  ChosenKey,
  CommandOptions,
  CommandOutput,
  Guide,
  GuideRequest,
  KeyStatus,
} from '@farero/plugins';

export interface PluginCommands {
  /**
   * Runs a command of an installed package in the working folder.
   * One that fails or is stopped is thrown, with its `CommandOutput` as the error's details.
   */
  run(name: string, command: string, options?: CommandOptions): Promise<CommandOutput>;
  /** What `plugin_guide` gives. */
  guide(request?: GuideRequest): Promise<Guide>;
  keys: Keys;
}

/** Nothing here gives a value back. `key` may be left out for a package that has just one. */
export interface Keys {
  list(name: string): Promise<KeyStatus[]>;
  /** What `set` would accept, for a front end that is about to ask for the value. */
  describe(name: string, key?: string): Promise<ChosenKey>;
  set(name: string, key: string | undefined, value: string): Promise<KeyStatus>;
  unset(name: string, key?: string): Promise<KeyStatus>;
}
