import type { FrozenWorkspace } from '../freeze/freeze-workspace.ts';
import type { NetworkOptions } from '../network/task-network.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { UserEnvironment } from './user-environment.ts';

/** What a process needs for its job. `confine` adds the system's folders and the person's toolchains. */
export interface SandboxPolicy {
  user: UserEnvironment;
  view?: WorkspaceView;
  /** The folder that stands in for `HOME`, if it is to outlast the process. */
  home?: string;
  /** The process's command, and other code that it loads. Each file among them is shown, with what it needs to run. */
  programs?: string[];
  /** The real folder of the engine's own code. No write reaches it or its packages, even in the workspace. */
  engine?: string;
  readable: string[];
  /** A missing folder is created. */
  writable: string[];
  hidden: string[];
  /** Without it, the process has none of the person's package caches. */
  caches?: CacheLayers;
  network: NetworkPolicy;
}

/** `ANY_HOST` among its hosts opens the machine's own network. */
export interface NetworkPolicy extends NetworkOptions {
  /** Whether it may reach the usual package registries, and those in the person's settings. */
  registries?: boolean;
  /** One more variable to hold the proxy's address, for a program that has its own. */
  proxyVariable?: string;
}

export interface WorkspaceView {
  workspace: Workspace;
  /** In a `layer` the process can write, and what it writes is thrown away. */
  access: 'read' | 'layer' | 'write';
  /** Paths from its top that stay read-only even for a writer. With a `.git`, so do the paths that it runs code from. */
  locked?: string[];
  /** Shown in place of the workspace's files as they are now. */
  frozen?: FrozenWorkspace;
  /** A folder of refs, such as `refs/heads/farero`, that is shown as it changes. Other refs are those of the start. */
  liveRefs?: string;
}

/** What a process adds to a package cache goes to a layer above the person's. */
export interface CacheLayers {
  /** Holds the layers of a run's writers, so that what one downloads is there for the tasks after it. */
  shared?: string;
  /** The name under which this process's layers are kept there. Without one, they are thrown away. */
  keepAs?: string;
}
