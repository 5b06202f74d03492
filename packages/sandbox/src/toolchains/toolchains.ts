/** What a sandbox needs so that the person's programs work in it. Paths are absolute, and nothing holds a token. */
export interface Toolchains {
  /** The person's folder and the repositories around it. A writer or a commit can put a link anywhere in them. */
  checkouts: string[];
  /** Folders and files of the programs on `PATH`, as they are named: links on the way are made again inside. */
  readable: string[];
  /** Folders outside `HOME` in which a tool keeps its state, such as `CARGO_HOME`. Inside, each starts empty. */
  stateFolders: string[];
  /** The tools' settings files, with only what is safe to show, by path. Each lies in `HOME` or a state folder. */
  settingsFiles: Record<string, string>;
  caches: Cache[];
  /** The addresses of the package registries in the person's settings, as URLs with no login. */
  registries: string[];
}

/** A folder where a package manager keeps what it has downloaded or built. It need not exist yet. */
export interface Cache {
  /** One word that no other cache has. It names the folders of this cache's layers. */
  name: string;
  path: string;
  /** The variables that tell the tool where it is. Each is set to `path`. */
  variables: string[];
  /** Whether builds read dependencies straight from it, so that a read-only view is better than an empty folder. */
  holdsSources: boolean;
}

/** What one family of tools needs in a sandbox. */
export interface ToolNeeds {
  caches?: Cache[];
  /** The text of each, by path. An empty one is not written. */
  settingsFiles?: Record<string, string>;
  /** Where it writes besides its caches, in `HOME` or not. */
  stateFolders?: string[];
  readable?: string[];
  /** The prefixes that it has installed, which lie in `readable`. */
  installations?: string[];
}

/** A cache from which a tool copies what it installs. */
export function downloadCache(name: string, path: string, ...variables: string[]): Cache {
  return { name, path, variables, holdsSources: false };
}

/** A cache that builds read in place. */
export function sourceCache(name: string, path: string, ...variables: string[]): Cache {
  return { name, path, variables, holdsSources: true };
}
