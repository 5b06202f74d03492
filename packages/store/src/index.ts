export {
  approvedRevisions,
  approveRevision,
  claimName,
  listNameClaims,
  forgetPackage,
  isEnabled,
  setEnabled,
} from './approvals.ts';
export { checkStore } from './database/check.ts';
export { openDatabase, type Database } from './database/database.ts';
export { Engine } from './engine.ts';
export { asFullDisk, asFullDiskAt } from './full-disk.ts';
export { createHome, resolveHome, type Home } from './home.ts';
export { activateRevision, findInstallation, listInstallations, type Installation } from './installations.ts';
export { readOfferedModels, saveOfferedModels } from './offered-models.ts';
export * from './operations/index.ts';
export { deleteUnneededRevisions, pinRevisions, rememberProject, revisionRemoved } from './retention.ts';
export {
  findRevision,
  holdReplaced,
  holdRevision,
  placeRevision,
  withStagingFolder,
  type Revision,
} from './revisions.ts';
export * from './runs/index.ts';
export { grantsOf, sandboxMode, type SandboxMode } from './settings/access.ts';
export { durationOf, parseDuration } from './settings/duration.ts';
export type { SettingsEdit } from './settings/edit-text.ts';
export { editSettings, type EditedSettings } from './settings/edit.ts';
export { loadSettings, loadSettingsAt } from './settings/load.ts';
export { findProjectFile, isPresent, settingsFileFor } from './settings/locate.ts';
export { isProjectsOwn } from './settings/readers.ts';
export type { LimitSettings, ProviderSettings } from './settings/settings.schema.ts';
export type { ProjectSettings, Settings, SettingsKind, UserSettings } from './settings/settings.ts';
export { explainStoreFailure } from './store-failure.ts';
export * from './directories/index.ts';
export * from './commands/index.ts';
export { expandTilde } from './settings/readers.ts';
