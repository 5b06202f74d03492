export { loginOf } from './agents/login.ts';
export { addProvider, listProviders, removeProvider } from './agents/manage.ts';
export {
  askForModels,
  askSparingly,
  gatherOffers,
  type Ask,
  listedModels,
  providersWithoutChoice,
  type Offer,
} from './agents/offers.ts';
export { BUILT_IN_PROVIDERS, toProvider } from './agents/provider.ts';
export { releaseWarning } from './agents/release-warning.ts';
export * from './browser/browser.ts';
export { tryBrowser } from './browser/try-browser.ts';
export { findNode } from './install/find-node.ts';
export { installFromNpm, type InstallProgress } from './install/npm-install.ts';
export type * from './provider-listing.ts';
export { loadTaskServers } from './servers/load-task-servers.ts';
export type { TaskServers } from './servers/task-servers.ts';
export { withProgress } from './servers/with-progress.ts';
