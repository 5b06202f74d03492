export { openConfigured, personOf } from './commands/outside-run.ts';
export { ownSite } from './commands/user-environment.ts';
export type { PackageToolContext } from './commands/package-tool-context.ts';
export { RunningCommands } from './commands/running-commands.ts';
export { prepareTicket, requireTicket, startTicket } from './commands/tickets.ts';
export { resolveConfig, type Config } from './config/config.ts';
export { configurePackage, type ConfigChange, type ConfigView } from './config/configure.ts';
export type { PluginContext } from './context.ts';
export type { Caller } from './guide/availability.ts';
export { readGuide, type Guide, type GuidePackage, type GuideRequest } from './guide/guide.ts';
export { listCurrentPackages, type PackageListing } from './revisions/current.ts';
export { inspectPackage } from './install/inspect.ts';
export { installPackage, rollBackPackage, updatePackage } from './install/install.ts';
export type {
  Approval,
  Installed,
  InstallOptions,
  Replacement,
  UpdateOptions,
} from './install/install-options.ts';
export { listPackages } from './revisions/list.ts';
export {
  openAllPackages,
  openPackage,
  refuseDisabled,
  type OpenedPackages,
} from './revisions/open-package.ts';
export { openRevision } from './revisions/open-revision.ts';
export {
  enablePackage,
  removePackage,
  type Enabled,
  type Removal,
  type RemoveOptions,
} from './install/remove.ts';
export { sweepRevisions } from './revisions/sweep.ts';
export type { Synced } from './pins/sync.ts';
export { syncProject } from './pins/sync-project.ts';
export type { PinnedPackage } from './revisions/pinned-package.ts';
export type { Review } from './install/review.ts';
export { snapshotSource } from './sources/snapshot.ts';
export * from './sources/index.ts';
export * from './commands/index.ts';
export * from './servers/index.ts';
export {
  defineTool,
  explainRefusal,
  invokeTool,
  listingOf,
  ToolRefusal,
  toolError,
  type ToolDefinition,
} from './tools/definition.ts';
export { inParts } from './tools/json-paging.ts';
export { COMMAND_TOOLS, pluginGuide } from './tools/package-tools.ts';
