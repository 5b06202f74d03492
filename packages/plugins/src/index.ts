export { openConfigured, personOf } from './commands/outside-run.ts';
export { ownSite } from './commands/own-site.ts';
export type { PackageToolContext } from './commands/package-tool-context.ts';
export { RunningCommands } from './commands/running-commands.ts';
export { prepareTicket, requireTicket, startTicket } from './commands/tickets.ts';
export { resolveConfig, type Config } from './config.ts';
export { configurePackage, type ConfigChange, type ConfigView } from './configure.ts';
export type { PluginContext } from './context.ts';
export type { Caller } from './guide/availability.ts';
export { readGuide, type Guide, type GuidePackage, type GuideRequest } from './guide/guide.ts';
export { listInForce, type PackageListing } from './in-force.ts';
export { inspectPackage } from './inspect.ts';
export { installPackage, rollBackPackage, updatePackage } from './install.ts';
export type { Approval, Installed, InstallOptions, Replacement, UpdateOptions } from './install-options.ts';
export { listPackages } from './list.ts';
export { openAllPackages, openPackage, refuseDisabled, type OpenedPackages } from './open.ts';
export { openRevision } from './open-revision.ts';
export { enablePackage, removePackage, type Enabled, type Removal, type RemoveOptions } from './remove.ts';
export { sweepRevisions } from './sweep.ts';
export type { Synced } from './sync.ts';
export { syncProject } from './sync-project.ts';
export type { PinnedPackage } from './pinned-package.ts';
export type { Review } from './review.ts';
export { snapshotSource } from './snapshot.ts';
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
export { inParts } from './tools/in-parts.ts';
export { COMMAND_TOOLS, pluginGuide } from './tools/package-tools.ts';
