/**
 * What a process may do with files. By default it can read everything and write nothing; the network is open.
 *
 * The deepest entry wins. For one path listed twice, `hidden` beats `writable`, which beats `readable`.
 * Paths are absolute, and one that does not exist is skipped.
 */
export interface Confinement {
  writable: string[];
  /** Read-only, even under a hidden, private or writable folder. */
  readable: string[];
  /** Folders that appear empty. */
  hidden: string[];
}
