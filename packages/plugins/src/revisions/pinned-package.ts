import type { Package } from '@farero/manifest';

/** A package at one revision. An update leaves its folder as it is. */
export interface PinnedPackage {
  name: string;
  version?: string;
  digest: string;
  source: string;
  /** Where the user approved these files from, if they have. */
  approvedSource?: string;
  /** The name that its keys and data are stored under. See `findDataOwner`. */
  owner: string;
  /** The commit that the skills of its `skillSource` were fetched at. */
  skillSourceCommit?: string;
  folder: string;
  package: Package;
  /** It comes with farero, and is neither pinned nor installed. */
  bundled?: true;
}
