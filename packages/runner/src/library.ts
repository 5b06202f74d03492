// The published library. Whatever is exported here must keep working in every later release.
export { FareroError, type Diagnostic } from '@farero/base';
export type { PermissionRequest, TranscriptEntry } from '@farero/agents';
export type {
  RunQuery,
  TaskTranscript,
  AttemptView,
  QuestionView,
  RunListing,
  RunStats,
  RunStatus,
  RunTotals,
  RunView,
  StatsQuery,
  TaskView,
  ExportOptions,
} from '@farero/history';
export type { Difference, RunCheck, RunDiff, RunVerification } from '@farero/history';
export { validatePackage, type Component, type PackageReport } from '@farero/manifest';
export type { ConfigView, Installed, Review } from '@farero/plugins';
export type { RoleDescription } from '@farero/roles';
export type { Graph, Limits, Plan, RunEvent, Usage } from '@farero/workflows';
export type { PruneOptions, Pruning, RerunOptions, SkippedRun } from './api/audit.ts';
export type { Check, Farero, FareroOptions, ProviderListing, WorkflowListing } from './api/farero.ts';
export type {
  ContinueOptions,
  DriveOptions,
  PlanOptions,
  ResumeOptions,
  StartOptions,
} from './api/options.ts';
export type { CommandOutput, KeyStatus } from './api/plugin-commands.ts';
export type { NewRole, SavedRoles } from './api/roles.ts';
export type { Applied, ApplyOptions, ChangedFile, RunChanges, Undone, UndoOptions } from './api/work.ts';
export { openFarero } from './open-farero.ts';
