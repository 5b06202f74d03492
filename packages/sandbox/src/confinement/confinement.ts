import type { TaskNetwork } from '../network/task-network.ts';

/**
 * All that a process can reach. Beside the system's own folders, whatever is not listed is absent.
 *
 * The deepest entry wins. For one path listed twice, `hidden` beats `writable`, which beats `mounts`, which beat
 * `readable`. Paths are absolute. One that does not exist is skipped, unless something is mounted there.
 */
export interface Confinement {
  readable: string[];
  writable: string[];
  /** Appear empty, although they lie in a readable or writable folder. */
  hidden: string[];
  mounts?: Mount[];
  /** Default: none. */
  network?: 'open' | TaskNetwork;
}

/** Shows `source` at another path. macOS has no mounts, and there `source` is reached at its own path. */
export interface Mount {
  path: string;
  source: string;
  /**
   * `frozen` is a read-only copy of one of the person's folders. `private` is a writable folder in place of one, with
   * none of its files. Other paths may be mounted inside both.
   */
  access: 'readable' | 'writable' | 'frozen' | 'private';
  /** With it, `source` holds only what the process changes. `lowers` are read first to last, and never written. */
  overlay?: { lowers: string[]; work: string };
}
