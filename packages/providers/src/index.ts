export { BROWSER, hasBrowser, needsBrowser } from './browser/browser-role.ts';
export { ADD_BROWSER, requireBrowser, whyNoBrowser, type Browser } from './browser/browser.ts';
export { loginOf } from './agents/login.ts';
export { addProvider, listProviders, removeProvider } from './agents/manage.ts';
export { findNode } from './install/find-node.ts';
export { installFromNpm, type InstallProgress } from './install/npm-install.ts';
export {
  askForModels,
  gatherOffers,
  listedModels,
  providersWithoutChoice,
  type Offer,
} from './agents/offers.ts';
export type * from './provider-listing.ts';
export { BUILT_IN_PROVIDERS, toProvider } from './agents/provider.ts';
export { releaseWarning } from './agents/release-warning.ts';
export { loadTaskServers } from './servers/load-task-servers.ts';
export { TaskServers } from './servers/task-servers.ts';
export { tryBrowser } from './browser/try-browser.ts';
