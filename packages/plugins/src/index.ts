export { resolveConfig, type Config } from './config.ts';
export { configurePackage, type ConfigChange, type ConfigView } from './configure.ts';
export type { PluginContext } from './context.ts';
export type { Caller } from './guide/availability.ts';
export { readGuide, type Guide, type GuidePackage, type GuideRequest } from './guide/guide.ts';
export {
  installPackage,
  updatePackage,
  type Installed,
  type InstallOptions,
  type UpdateOptions,
} from './install.ts';
export { listPackages, openAllPackages, openPackage, openRevision, type OpenedPackages } from './open.ts';
export type { PinnedPackage } from './pinned-package.ts';
export type { Review } from './review.ts';
export { snapshotSource } from './snapshot.ts';
export * from './sources/index.ts';
export * from './commands/index.ts';
export * from './servers/index.ts';
