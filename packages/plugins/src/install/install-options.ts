import type { Settings } from '@farero/store';
import type { PackageListing } from '../revisions/current.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import type { Review } from './review.ts';

export interface Approval {
  /** Not asked when the same files are installed already. */
  approve: (review: Review) => Promise<boolean>;
}

export interface InstallOptions extends Approval {
  /** The archive's checksum, in hex. */
  sha256?: string;
  /** Pin it in the project file, and leave the user's own installation as it is. */
  project?: boolean;
}

/** One revision about to take another's place. */
export interface Replacement {
  next: PinnedPackage;
  /** Absent if it is damaged, or a pin that is not synced. */
  current?: PinnedPackage;
  /** The settings that `next` will run with. */
  settings: Settings;
}

export interface UpdateOptions extends InstallOptions {
  /** Default: where the package was installed from. */
  source?: string;
  /** Called before approval is asked for. It may throw to keep the current revision. */
  check?: (replacement: Replacement) => void | Promise<void>;
}

export interface Installed extends PackageListing {
  /** False when these files were installed already. */
  changed: boolean;
  review: Review;
}
