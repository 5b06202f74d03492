import type * as Manage from './directory/manage.ts';
import type * as Sign from './directory/sign.ts';
import type * as PrivateFiles from './private-files.ts';

export type { ListedPackage } from './directory/manage.ts';
export type { SignedIndex, SignOptions } from './directory/sign.ts';

// Loaded on demand: every run imports this package, and few commands meet a directory.
export const loadDirectories = (): Promise<typeof Manage> => import('./directory/manage.ts');
export const loadPrivateFiles = (): Promise<typeof PrivateFiles> => import('./private-files.ts');
export const loadSigning = (): Promise<typeof Sign> => import('./directory/sign.ts');
