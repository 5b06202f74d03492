// The published library. Whatever is exported here must keep working in every later release.
export { FareroError, type Diagnostic } from '@farero/base';
export type { PermissionRequest, TranscriptEntry } from '@farero/agents';
export type { Posted } from '@farero/github';
export type {
  RunQuery,
  TaskTranscript,
  AttemptView,
  FindingView,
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
export type {
  ChangedFile,
  PruneOptions,
  Pruning,
  RescuedFiles,
  RunChanges,
  SkippedRun,
} from '@farero/history';
export type { Difference, RunCheck, RunDiff, RunVerification } from '@farero/history';
export { validatePackage } from '@farero/agent-files';
export type { Component, PackageReport } from '@farero/manifest';
export type { NewRole, PlanOptions, SavedRoles, WorkflowListing } from '@farero/planner';
export type { CommandOutput, ConfigView, Installed, KeyStatus, Review } from '@farero/plugins';
export type { ProviderListing } from '@farero/providers';
export type { RoleDescription } from '@farero/roles';
export type { DriveOptions, ResumeOptions } from '@farero/runner';
export type { Graph, Limits, Plan, RunEvent, Severity, Usage } from '@farero/workflows';
export type { Check, Farero, FareroOptions, StartedRun, StartOptions } from './api/farero.ts';
export type {
  Applied,
  ContinueOptions,
  FixOptions,
  PostOptions,
  RerunOptions,
  Undone,
  UndoOptions,
  WorkOptions,
} from './api/runs.ts';
export { openFarero } from './open/farero.ts';
