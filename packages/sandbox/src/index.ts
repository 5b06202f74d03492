export type { Confinement } from './confinement/confinement.ts';
export { probeSandbox } from './confinement/probe.ts';
export { probeOverlay } from './confinement/probe-overlay.ts';
export { upstreamProxyFor } from './network/upstream-proxy.ts';
export { startConfined, type ConfinedProcess } from './seal/start-confined.ts';
export type { Command } from './process/resolve-program.ts';
export { explainFailure } from './seal/explain.ts';
export type { SandboxPolicy, WorkspaceView } from './seal/policy.ts';
export { openScratch, removeFolder, type Scratch } from './seal/scratch.ts';
export { UserEnvironment } from './seal/user-environment.ts';
export { workspaceInside } from './seal/workspace-view.ts';
export { freezeWorkspace, type FrozenWorkspace } from './freeze/freeze-workspace.ts';
export { requireGitVersion } from './git/version.ts';
export { programFolders } from './toolchains/program-folders.ts';
export { baseEnvironment, pickVariables } from './process/environment.ts';
export { findProgram } from './process/find-program.ts';
export { runProcess } from './process/run-process.ts';
export {
  startProcess,
  type ProcessExit,
  type ProcessOptions,
  type RunningProcess,
} from './process/start-process.ts';
export { topOf, type Workspace } from './workspace/workspace.ts';
export { inspectWorkspace } from './workspace/inspect-workspace.ts';
export { changedFiles, snapshotWorkspace, type Snapshot } from './snapshot/snapshot.ts';
export { createPrivateClone } from './clone/private-clone.ts';
export { forgetWork } from './save/forget-work.ts';
export { markStart } from './save/mark-start.ts';
export { saveWork } from './save/save-work.ts';
export { realPathOf } from './paths.ts';
export { openCommit } from './git/committed-files.ts';
export { findRemote } from './remote/find-remote.ts';
export { RemoteCheckout } from './remote/remote-checkout.ts';
