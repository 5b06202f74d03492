import { FareroError, headOf, messageOf, printableLine, utcMinute, withoutSecrets } from '@farero/base';
import type { PullRequestAddress } from '../locate/locate-pull-request.ts';
import type { Token } from '../locate/token.ts';

/** What Octokit's errors carry, if there was a reply. */
interface Reply {
  status: number;
  headers: Record<string, string | undefined>;
}

const MAX_QUOTED_LENGTH = 500;
/** GitHub asks for at least this wait after a secondary rate limit that names none. */
const DEFAULT_WAIT_MS = 60_000;
export const LOGIN_HINT = 'Set GH_TOKEN, or log in with `gh auth login`.';

/** Words a failed request. Octokit's error is not kept as the cause, since it holds the request. */
export function explainError(error: unknown, address: PullRequestAddress, token?: Token): FareroError {
  const { host, repository, number } = address;
  const text = token ? messageOf(error).replaceAll(token.value, '[token]') : messageOf(error);
  const said = printableLine(headOf(withoutSecrets(text), MAX_QUOTED_LENGTH));
  const reply = (error as { response?: Reply }).response;
  const whose = token ? `the token from ${token.source}` : 'a request with no token';

  if (reply === undefined || reply.status >= 500) {
    const how = reply ? `failed with status ${reply.status}` : `gave no answer: ${said}`;
    return new FareroError('unavailable', 'github-unavailable', `${host.api} ${how}.`, {
      hint: 'Check the network and any proxy, and try again.',
    });
  }
  const retryAt = retryTime(reply, text);
  if (retryAt !== undefined) {
    return new FareroError(
      'unavailable',
      'github-rate-limit',
      `${host.name} is limiting the rate of requests.`,
      {
        hint: `Try again after ${utcMinute(retryAt + 59_999)}.${token ? '' : ` A token has a higher limit. ${LOGIN_HINT}`}`,
        details: { retryAt: new Date(retryAt).toISOString() },
      },
    );
  }
  switch (reply.status) {
    case 401:
      return new FareroError('refused', 'github-login', `${host.name} does not accept ${whose}.`, {
        hint: `${token ? 'It may have expired. ' : ''}${LOGIN_HINT}`,
      });
    case 403:
      return new FareroError(
        'refused',
        'github-forbidden',
        `${host.name} forbids this to ${whose}: ${said}`,
        {
          hint: `Posting needs write access to the pull requests of ${repository}. In GitHub Actions, give the job \`pull-requests: write\`, which a fork's pull_request event never gets.`,
        },
      );
    case 404:
      return new FareroError(
        'refused',
        'unknown-pull-request',
        `${host.name} shows no pull request ${number} of ${repository} to ${whose}.`,
        {
          hint: `Check the number, or give the pull request's address. A private repository needs a token that may read it.${token ? '' : ` ${LOGIN_HINT}`}`,
        },
      );
    default:
      return new FareroError(
        'failed',
        'github-rejected',
        `${host.name} rejected the request with status ${reply.status}: ${said}`,
        {
          hint: 'Deal with what GitHub says, and try again.',
        },
      );
  }
}

/** When a request may be tried again, if this reply is a primary or a secondary rate limit. */
function retryTime({ status, headers }: Reply, text: string): number | undefined {
  if (![403, 422, 429].includes(status)) return undefined;
  const seconds = (name: string): number | undefined =>
    /^\d{1,10}$/.test(headers[name] ?? '') ? Number(headers[name]) * 1000 : undefined;
  const [wait, reset] = [seconds('retry-after'), seconds('x-ratelimit-reset')];
  if (wait !== undefined) return Date.now() + wait;
  if (status !== 422 && headers['x-ratelimit-remaining'] === '0' && reset !== undefined) return reset;
  // Only its words tell some secondary limits from a lack of permission.
  const isLimit = status === 429 || /rate limit|submitted too quickly/i.test(text);
  return isLimit ? Date.now() + DEFAULT_WAIT_MS : undefined;
}
