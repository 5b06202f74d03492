export type { GitHubContext } from './locate/host.ts';
export { readPullRequest, type FoundPullRequest } from './read-pull-request.ts';
