import type { ListedPackage } from '@farero/plugins';
import type { Directory } from '@farero/store';

export interface PluginSources {
  /** What the signed directories offer. With `text`, the packages that have each of its words. */
  search(text?: string): Promise<ListedPackage[]>;
  directories: {
    /** Refused unless its index verifies. Adding a name again replaces its address and keys. */
    add(directory: Omit<Directory, 'sequence'>): Promise<Directory>;
    /** Packages that were installed from it stay. */
    remove(name: string): Promise<void>;
    list(): Promise<Directory[]>;
  };
}
