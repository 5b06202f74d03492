import type { Diagnostic } from '@farero/base';

/** Where a package's files are, once they are on this machine. */
export interface Fetched {
  folder: string;
  /** What `update` reads again. */
  source: string;
  /** A source that always gives these same files, if `source` does not. */
  pinnedSource?: string;
  /** Warnings about what was left out on the way. */
  diagnostics?: Diagnostic[];
  /** Present if the folder is a stored revision, which needs no skills fetched. */
  revision?: { digest: string; skillSourceCommit?: string };
}

/** `scratch` is an empty folder that outlasts the use of the result. */
export interface FetchRequest {
  given: string;
  scratch: string;
  /** Lowercase hex. */
  sha256?: string;
}
