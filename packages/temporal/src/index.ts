export { TemporalRuns, type RemoteRequest } from './client/temporal-runs.ts';
export { installSdk } from './sdk.ts';
export { runWorker } from './worker/worker.ts';
