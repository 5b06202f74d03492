export type { GitHubContext } from './locate/host.ts';
export { readPullRequest, type FoundPullRequest } from './read-pull-request.ts';
export { openDestination, requireOpen } from './post/destination.ts';
export { postReview, type Posted } from './post/post-review.ts';
