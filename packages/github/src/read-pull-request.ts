import type { PullRequestApi, PullRequestState } from './api/pull-request-api.ts';
import type { GitHubContext } from './locate/host.ts';
import { locatePullRequest, type PullRequestAddress } from './locate/locate-pull-request.ts';
import { readRemotes } from './locate/remotes.ts';
import { findToken, type Token } from './locate/token.ts';

export interface FoundPullRequest extends PullRequestState {
  /** The name of the person's git remote for the repository that it would be merged into, if they have one. */
  remote?: string;
}

/** Reads the pull request that a number or an address names. A public one needs no token. */
export async function readPullRequest(
  reference: string | number,
  context: GitHubContext,
): Promise<FoundPullRequest> {
  const remotes = await readRemotes(context);
  const address = await locatePullRequest(String(reference), remotes, context);
  const api = await openApi(address, await findToken(address.host, context), context);
  const found = await api.read();
  // A renamed repository answers to its old name too.
  const names = [found.pullRequest.repository, address.repository].map((name) => name.toLowerCase());
  const remote = remotes.find(
    ({ host, repository }) => host === address.host.name && names.includes(repository.toLowerCase()),
  );
  return { ...found, ...(remote && { remote: remote.name }) };
}

/** Loads Octokit. */
export async function openApi(
  address: PullRequestAddress,
  token: Token | undefined,
  context: GitHubContext,
): Promise<PullRequestApi> {
  const { PullRequestApi } = await import('./api/pull-request-api.ts');
  return PullRequestApi.open(address, token, context);
}
