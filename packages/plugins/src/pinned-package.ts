import type { Package } from '@farero/manifest';

/** A package at one revision. Its folder outlives any update. */
export interface PinnedPackage {
  name: string;
  version?: string;
  digest: string;
  source: string;
  folder: string;
  package: Package;
}
