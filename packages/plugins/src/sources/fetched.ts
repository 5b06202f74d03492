import type { Diagnostic } from '@farero/base';

/** Where a package's files are, once they are on this machine. */
export interface Fetched {
  folder: string;
  /** What `update` reads again. */
  source: string;
  /** The same files on any machine, if `source` does not say that much. */
  pinnedSource?: string;
  /** Warnings about what was left out on the way. */
  diagnostics?: Diagnostic[];
  /** The folder is a stored revision, so it is complete. */
  revision?: { digest: string; skillSourceCommit?: string };
}

/** `scratch` is an empty folder that outlasts the use of the result. */
export interface FetchRequest {
  given: string;
  scratch: string;
  /** Lowercase hex. */
  sha256?: string;
}
