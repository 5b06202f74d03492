export { resolveConfig, type Config } from './config.ts';
export { configurePackage, type ConfigChange, type ConfigView } from './configure.ts';
export type { PluginContext } from './context.ts';
export type { Caller } from './guide/availability.ts';
export { readGuide, type Guide, type GuidePackage, type GuideRequest } from './guide/guide.ts';
export { listInForce, type PackageListing } from './in-force.ts';
export { inspectPackage } from './inspect.ts';
export { installPackage, rollBackPackage, updatePackage } from './install.ts';
export type { Approval, Installed, InstallOptions, Replacement, UpdateOptions } from './install-options.ts';
export {
  listPackages,
  openAllPackages,
  openPackage,
  openRevision,
  refuseDisabled,
  type OpenedPackages,
} from './open.ts';
export { enablePackage, removePackage, type Enabled, type Removal, type RemoveOptions } from './remove.ts';
export { sweepRevisions } from './sweep.ts';
export { syncPins, type Synced } from './sync.ts';
export type { PinnedPackage } from './pinned-package.ts';
export type { Review } from './review.ts';
export { snapshotSource } from './snapshot.ts';
export * from './sources/index.ts';
export * from './commands/index.ts';
export * from './servers/index.ts';
