import type { Cache } from '../toolchains.ts';

/** What one family of tools needs in a sandbox. */
export interface ToolNeeds {
  caches?: Cache[];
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
