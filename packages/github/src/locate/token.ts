import { FareroError } from '@farero/base';
import { askProgram } from './ask-program.ts';
import { configuredHost, type GitHubContext, type GitHubHost } from './host.ts';

export interface Token {
  value: string;
  /** A variable's name, or `gh auth token`. */
  source: string;
}

const VARIABLES = ['GH_TOKEN', 'GITHUB_TOKEN'];
/** gh gives these for any host that it is asked about, so it is run without them. */
const GH_VARIABLES = [...VARIABLES, 'GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];

/** The person's token for this host and no other: a variable's for the configured host, or gh's stored login. */
export async function findToken(host: GitHubHost, context: GitHubContext): Promise<Token | undefined> {
  const isConfigured = host.name === configuredHost(context.env).name;
  for (const source of isConfigured ? VARIABLES : []) {
    const value = context.env[source]?.trim();
    if (value) return checked({ value, source });
  }
  const env = Object.fromEntries(
    Object.entries(context.env).filter(([name]) => !GH_VARIABLES.includes(name)),
  );
  const value = await askProgram('gh', ['auth', 'token', `--hostname=${host.name}`], { ...context, env });
  return value ? checked({ value, source: 'gh auth token' }) : undefined;
}

/** The error for a header that cannot be sent would quote the token. */
function checked(token: Token): Token {
  if (/^[!-~]+$/.test(token.value)) return token;
  const message = `The token from ${token.source} holds a space or another character that no token has.`;
  throw new FareroError('refused', 'github-login', message, { hint: 'Give the token alone.' });
}
