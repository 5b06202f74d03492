// What a second host builds on. It is an entry of its own so that commands which host nothing do not load it.
export type { RemoteRequest, RemoteRuns } from './control/remote.ts';
export { toChanges } from './driving/changes.ts';
export { Host, LET_GO } from './driving/host.ts';
export { gatherKit, type Kit } from './driving/kit.ts';
export { LiveRun } from './driving/live-run.ts';
export { inputOf } from './driving/person.ts';
export { saveRunClone, type Shipper } from './driving/work.ts';
export { KEPT_CLONES } from './pruning/unsaved-clones.ts';
export { installFromNpm, type InstallProgress } from './providers/npm-install.ts';
