import type { Package } from '@farero/manifest';

/** A package at one revision. Its folder outlives any update. */
export interface PinnedPackage {
  name: string;
  version?: string;
  digest: string;
  source: string;
  /** The commit that the skills of its `skillSource` were fetched at. */
  skillSourceCommit?: string;
  folder: string;
  package: Package;
}
