// What the CLI and the console import: `openFrontEnd`, types, and pure helpers.
export {
  closedFindings,
  countWords,
  describeAccess,
  describeModels,
  isActive,
  isFinishedReview,
  labelWords,
  limitWords,
  listPlan,
  listRole,
  MAX_DIFF_FILE,
  openQuestions,
  parseForReading,
  RUN_STATUSES,
  standingFindings,
  summarizeForPage,
  type CheckRound,
  type DiffFile,
  type DiffLine,
  type DiffPage,
  type DiffReader,
  type FollowedEntry,
  type MarkdownToken,
  type PlanFact,
} from '@farero/history';
export { describeField } from '@farero/manifest';
export { placeholdersIn } from '@farero/planner';
export type {
  ChosenKey,
  Guide,
  ListedPackage,
  PackageListing,
  Removal,
  SignedIndex,
  Synced,
} from '@farero/plugins';
export type { NewProvider } from '@farero/providers';
export {
  parseDuration,
  type Directory,
  type SavedSetting,
  type Setting,
  type SettingChange,
  type SettingsKind,
} from '@farero/store';
export type * from './api/front-end.ts';
export type { Plugins } from './api/plugins.ts';
export * from './library.ts';
export { openFrontEnd } from './open/front-end.ts';
export * from './wording.ts';
