export interface NewProvider {
  /** Without it, the provider is the known agent of that name: your own copy, or else one that is now installed. */
  command?: string[];
  /** The known agent that it is, if its name does not say. */
  profile?: string;
  /** Installs and uses the pinned release even if you have a copy. */
  install?: boolean;
  onProgress?: (text: string) => void;
  signal?: AbortSignal;
  /** Variables to set for the agent. They are saved as they are, so pass a key with `passEnv`. */
  env?: Record<string, string>;
  /** Variables of the caller's environment that the agent may see. */
  passEnv?: string[];
  /** Hosts that the agent may reach in any role: `HOST`, `*.HOST` or `HOST:PORT`. */
  hosts?: string[];
  /** Folders that the agent may change in any role. */
  writable?: string[];
  /** For an agent that does not name its models. */
  models?: string[];
  /** For `browser` only: the Chromium or Chrome to use. By default it is looked for. */
  executable?: string;
}

export interface ProviderListing {
  name: string;
  profile?: string;
  command: string[];
  models: { id: string; maker: string }[];
  /** What keeps it from working, and the fix. */
  problem?: string;
}
