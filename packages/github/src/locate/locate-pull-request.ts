import { FareroError, quote, withoutSecrets } from '@farero/base';
import { configuredHost, knownHost, usualHost, type GitHubContext, type GitHubHost } from './host.ts';
import { REPOSITORY, type Remote } from './remotes.ts';
import { findToken } from './token.ts';

export interface PullRequestAddress {
  host: GitHubHost;
  /** `OWNER/NAME`. */
  repository: string;
  number: number;
}

const NUMBER = /^#?([1-9]\d{0,8})$/;
const PAGE = /^\/([^/]+\/[^/]+)\/pull\/([1-9]\d{0,8})(\/|$)/;
const OTHER_HOST_HINT =
  'For GitHub Enterprise, set GITHUB_API_URL, or log in with `gh auth login --hostname HOST`.';

/** Where the pull request is that a number or an address names. It contacts no host. */
export async function locatePullRequest(
  reference: string,
  remotes: Remote[],
  context: GitHubContext,
): Promise<PullRequestAddress> {
  const digits = NUMBER.exec(reference)?.[1];
  if (digits !== undefined) return { ...(await defaultRepository(remotes, context)), number: Number(digits) };

  const url = /^https?:/i.test(reference) && URL.canParse(reference) ? new URL(reference) : undefined;
  const [, repository = '', number] = PAGE.exec(url?.pathname ?? '') ?? [];
  if (url === undefined || !REPOSITORY.test(repository)) {
    throw new FareroError(
      'usage',
      'bad-pull-request',
      `${quote(withoutSecrets(reference))} names no pull request.`,
      {
        hint: 'Give its number, or its address, such as https://github.com/OWNER/NAME/pull/7.',
      },
    );
  }
  const host = await findHost(url.host, context);
  if (host !== undefined) return { host, repository, number: Number(number) };
  throw new FareroError('refused', 'not-github', `${url.host} is not known to be GitHub.`, {
    hint: OTHER_HOST_HINT,
  });
}

async function defaultRepository(
  remotes: Remote[],
  context: GitHubContext,
): Promise<Omit<PullRequestAddress, 'number'>> {
  const { GITHUB_REPOSITORY: inActions = '' } = context.env;
  if (REPOSITORY.test(inActions)) return { host: configuredHost(context.env), repository: inActions };
  for (const { host: name, repository, resolved = '' } of remotes) {
    const host = await findHost(name, context);
    if (host !== undefined) return { host, repository: REPOSITORY.test(resolved) ? resolved : repository };
  }
  throw new FareroError('refused', 'not-github', `No git remote of ${context.cwd} is on GitHub.`, {
    hint: `Give the pull request's address in place of its number. ${OTHER_HOST_HINT}`,
  });
}

/** Any other host is taken for GitHub Enterprise only if the person has logged in to it with gh. */
async function findHost(name: string, context: GitHubContext): Promise<GitHubHost | undefined> {
  const known = knownHost(name, context.env);
  if (known !== undefined) return known;
  return (await findToken(usualHost(name), context)) && usualHost(name);
}
