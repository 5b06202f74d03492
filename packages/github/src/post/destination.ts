import { FareroError } from '@farero/base';
import type { Plan } from '@farero/workflows';
import { LOGIN_HINT } from '../api/explain-error.ts';
import type { PullRequestApi, PullRequestState } from '../api/pull-request-api.ts';
import type { GitHubContext } from '../locate/host.ts';
import { locatePullRequest } from '../locate/locate-pull-request.ts';
import { readRemotes } from '../locate/remotes.ts';
import { findToken, type Token } from '../locate/token.ts';
import { openApi } from '../read-pull-request.ts';

/** A pull request, and a token that GitHub has accepted. */
export interface Destination {
  api: PullRequestApi;
  token: Token;
  /** The id of the token's account. */
  account: number;
  found: PullRequestState;
}

/** Opens the pull request that `given` names, or else the run's own, or else the one that GitHub Actions is running for. */
export async function openDestination(
  plan: Plan,
  given: string | number | undefined,
  context: GitHubContext,
): Promise<Destination> {
  const own = plan.pullRequest?.url;
  const reference = given ?? own ?? /^refs\/pull\/(\d+)\//.exec(context.env.GITHUB_REF ?? '')?.[1];
  if (reference === undefined)
    throw new FareroError('usage', 'pull-request-needed', 'No pull request is named to post to.', {
      hint: 'Name one with --pr N.',
    });

  const address = await locatePullRequest(String(reference), await readRemotes(context), context);
  const token = await findToken(address.host, context);
  if (token === undefined)
    throw new FareroError('refused', 'no-github-token', `Posting needs a token for ${address.host.name}.`, {
      hint: LOGIN_HINT,
    });
  const api = await openApi(address, token, context);
  const found = await api.read();
  const { url } = found.pullRequest;
  if (given !== undefined && own !== undefined && url !== own)
    throw new FareroError('usage', 'other-pull-request', `The run reviewed ${own}, and not ${url}.`, {
      hint: 'Leave out --pr.',
    });
  return { api, token, account: await api.readAccount(), found };
}

export function requireOpen({ state, pullRequest }: PullRequestState): void {
  if (state === 'open') return;
  throw new FareroError('refused', 'pull-request-closed', `${pullRequest.url} is ${state}.`, {
    hint: 'A review is posted only to an open pull request.',
  });
}
