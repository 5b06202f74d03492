export type { CommandEnvironment } from './commands/launch.ts';
export { openConfigured, userCallerOf, readOwnGuide } from './commands/outside-run.ts';
export type { PackageToolContext } from './commands/package-tool-context.ts';
export { runCommand, type CommandOptions, type CommandOutput } from './commands/run-command.ts';
export { RunningCommands } from './commands/running-commands.ts';
export { userCommandEnvironment } from './commands/user-environment.ts';
export { resolveConfig, type GuidePackage } from './config/config.ts';
export { configurePackage, type ConfigChange, type ConfigView } from './config/configure.ts';
export { prepareStdioServer } from './data/prepare-stdio.ts';
export { commandAvailability, USER_CALLER, type Caller } from './guide/availability.ts';
export { readGuide, type Guide, type GuideRequest } from './guide/guide.ts';
export { REPOSITORY_PLUGIN, type RepositorySkill } from './guide/repository-skills.ts';
export { readRunGuide } from './guide/run-guide.ts';
export { inspectPackage } from './install/inspect.ts';
export type * from './install/install-options.ts';
export { installPackage, rollBackPackage, updatePackage } from './install/install.ts';
export * from './install/remove.ts';
export type { Review } from './install/review.ts';
export { chooseKey, type ChosenKey } from './keys/choose-key.ts';
export {
  changeKey,
  keyChecker,
  listKeyVersions,
  listPackageKeys,
  setKey,
  unsetKey,
  type KeyStatus,
} from './keys/keys.ts';
export { maskStoredKeys } from './keys/mask-keys.ts';
export { readServerKeys } from './keys/server-keys.ts';
export { withheldKeyWarnings } from './keys/withheld.ts';
export { syncProject, type Synced } from './pins/sync.ts';
export { BUNDLED_PACKAGES, bundledFolder } from './revisions/bundled.ts';
export { listPackageNames, listPackages, type PackageListing } from './revisions/current.ts';
export {
  openAllPackages,
  openPackage,
  refuseDisabled,
  type OpenedPackages,
} from './revisions/open-package.ts';
export { openRevision } from './revisions/open-revision.ts';
export type { PinnedPackage } from './revisions/pinned-package.ts';
export { sweepRevisions } from './revisions/sweep.ts';
export {
  addDirectory,
  removeDirectory,
  searchDirectories,
  type ListedPackage,
} from './sources/directory/manage.ts';
export { signDirectory, type SignedIndex, type SignOptions } from './sources/directory/sign.ts';
export { refusePrivateFiles } from './sources/private-files.ts';
export { snapshotSource } from './sources/snapshot.ts';
export * from './tools/definition.ts';
export { inParts } from './tools/json-paging.ts';
export { COMMAND_TOOLS, pluginGuide } from './tools/package-tools.ts';
export * from './config/edit-config.ts';
