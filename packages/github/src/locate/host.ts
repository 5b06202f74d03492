import { FareroError, isLoopback, quote, withoutSecrets } from '@farero/base';

/** The person's folder and variables, from which the repository, the host and the token are found. */
export interface GitHubContext {
  cwd: string;
  env: Record<string, string | undefined>;
  signal?: AbortSignal;
}

/** github.com, or an installation of GitHub Enterprise. */
export interface GitHubHost {
  /** The host of its pages and repositories, with the port if that is not the usual one. */
  name: string;
  /** Where its REST API begins, with no slash at the end. */
  api: string;
}

const GITHUB = 'github.com';
/** These have their API on a subdomain. An Enterprise Server has it below a path. */
const CLOUD = /^(github\.com|[^.]+\.ghe\.com)$/;

/** The host that `GH_TOKEN` and `GITHUB_TOKEN` are for: that of `GITHUB_API_URL`, or else github.com. */
export function configuredHost({ GITHUB_API_URL: given }: GitHubContext['env']): GitHubHost {
  if (!given) return usualHost(GITHUB);
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (
    url === undefined ||
    !(url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url.hostname)))
  ) {
    throw new FareroError(
      'usage',
      'not-https',
      `GITHUB_API_URL is ${quote(withoutSecrets(given))}, which is not an https address.`,
      {
        hint: 'Set it to an address such as https://github.example.com/api/v3, or unset it for github.com.',
      },
    );
  }
  const parent = url.host.replace(/^api\./, '');
  return { name: CLOUD.test(parent) ? parent : url.host, api: url.origin + url.pathname.replace(/\/+$/, '') };
}

/** The host of this name, if it is GitHub's own or the configured one. An ssh address says nothing of the web's port. */
export function knownHost(
  name: string,
  env: GitHubContext['env'],
  { isSsh = false } = {},
): GitHubHost | undefined {
  const wanted = name.replace(/^(www|ssh)\.(?=github\.com$)/, '');
  return [configuredHost(env), usualHost(GITHUB)].find(
    (host) => wanted === (isSsh ? host.name.replace(/:\d+$/, '') : host.name),
  );
}

export function usualHost(name: string): GitHubHost {
  return { name, api: CLOUD.test(name) ? `https://api.${name}` : `https://${name}/api/v3` };
}
