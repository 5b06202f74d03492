export type { Confinement } from './confinement/confinement.ts';
export { probeSandbox } from './confinement/probe.ts';
export { probeOverlay } from './confinement/probe-overlay.ts';
export { upstreamProxyFor } from './network/upstream-proxy.ts';
export { startConfined } from './policy/start-confined.ts';
export type { Command } from './process/resolve-program.ts';
export { explainFailure } from './policy/explain.ts';
export type { SandboxPolicy, WorkspaceView } from './policy/policy.ts';
export { engineModulesIn } from './policy/engine-modules.ts';
export { checkoutPathIn } from './policy/outside-command.ts';
export { leadsIntoCheckout } from './policy/program-files.ts';
export { requireProtectableGit } from './policy/protect-git.ts';
export { openScratch, removeFolder, type Scratch } from './policy/scratch.ts';
export { UserEnvironment } from './policy/user-environment.ts';
export { workspaceInside } from './policy/workspace-view.ts';
export { changedAttachments } from './freeze/changed-attachments.ts';
export { freezeWorkspace, type FrozenWorkspace } from './freeze/freeze-workspace.ts';
export { execGit, execGitWithLogin, hasGit } from './git/exec-git.ts';
export { SUBMODULE } from './git/list-files.ts';
export { headStampOf, workTreeAround } from './git/git-folders.ts';
export { requireGitVersion } from './git/version.ts';
export { baseEnvironment } from './process/base-environment.ts';
export { pickVariables } from './process/environment.ts';
export { withEnginePath } from './process/engine-path.ts';
export { findProgram } from './process/find-program.ts';
export { runProcess, type RunResult } from './process/run-process.ts';
export { superviseProcess, type StopReason } from './process/supervise-process.ts';
export { startProcess, type ProcessExit, type RunningProcess } from './process/start-process.ts';
export {
  holdsUserHome,
  keepOutOfEngineHome,
  keepOutOfOtherRepositories,
  keepOutOfUserHome,
} from './workspace/refuse-workspace.ts';
export { topOf, type PrivateClone, type Workspace } from './workspace/workspace.ts';
export { inspectWorkspace, type InspectedWorkspace } from './workspace/inspect-workspace.ts';
export { hasChange } from './workspace/has-change.ts';
export type { MissingBase } from './workspace/missing-base.ts';
export { keepCommits, releaseCommits } from './workspace/run-refs.ts';
export { readHead, type Head } from './workspace/read-head.ts';
export { changedFiles, snapshotWorkspace, type Snapshot } from './snapshot/snapshot.ts';
export { listContents } from './snapshot/list-contents.ts';
export { createPrivateClone } from './clone/private-clone.ts';
export { removeClone } from './clone/remove-clone.ts';
export { copyBorrowedObjects } from './clone/copy-borrowed-objects.ts';
export { admitWork } from './save/admit-work.ts';
export { disarmClone } from './save/disarm-clone.ts';
export { forgetWork } from './save/forget-work.ts';
export { markStart } from './save/mark-start.ts';
export { storeFilesAsTree } from './save/store-files-as-tree.ts';
export { saveWork } from './save/save-work.ts';
export { CheckoutRecord } from './checkout/record.ts';
export { beginRound, endCutRound, endRound, readLocked } from './checkout/keep/rounds.ts';
export { startHeartbeat } from './checkout/keep/heartbeat.ts';
export { rescueOnlyCopies } from './checkout/rescue.ts';
export { findUnkept, type KeepOptions } from './checkout/keep/survey.ts';
export { readPosition } from './checkout/git-state.ts';
export { readRoundChanges, type RoundChanges } from './checkout/round-changes.ts';
export { applyWork, type WorkToApply } from './checkout/change/apply.ts';
export { requireCommitInCheckout, requireFilesCheckedOut } from './checkout/change/require-commit.ts';
export { readBranchChanges } from './checkout/change/branch-changes.ts';
export { listChanges } from './checkout/change/list-changes.ts';
export { makePatch } from './checkout/change/patch.ts';
export { undoSteps, type Undoing } from './checkout/change/undo.ts';
export { findUnsaved } from './save/find-unsaved.ts';
export { stampIgnoredWork, withLeftovers } from './save/ignored-work.ts';
export { findWrittenSince, parkClone, unparkClone, type Parked } from './save/parking/park-clone.ts';
export type { Unsaved } from './save/read-work.ts';
export type { Start } from './save/start.ts';
export { walkFiles } from './walk-files.ts';
export { findFile } from './find-file.ts';
export { readUnlinked } from './read-unlinked.ts';
export { realPathOf } from './paths.ts';
export { openCommit, type CommittedFiles } from './git/committed-files.ts';
export { CommitFetcher } from './remote/commit-fetcher.ts';
export { findRemote } from './remote/find-remote.ts';
export { RemoteCheckout } from './remote/remote-checkout.ts';
export { RepositoryFiles, type Reached } from './repository-files/repository-files.ts';
export { compareLines } from './compare/compare-lines.ts';
export { compareKept, type ComparedFile, type Version } from './compare/compared-file.ts';
export { openCommittedFiles, openPresentFiles, type ReviewedFiles } from './compare/reviewed-files.ts';
export {
  openWithUncommitted,
  readUncommittedFiles,
  type UncommittedFile,
} from './compare/uncommitted-files.ts';
export { toText } from './raw-paths.ts';
