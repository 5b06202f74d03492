import path from 'node:path';
import { FareroError } from '@farero/base';
import type { Access } from './access.ts';
import type { Launch } from './profile.ts';
import { homeOf } from './user-files.ts';

/** Where Google's library trades each kind of credentials for an access token. */
const TOKEN_HOSTS = ['oauth2', 'sts', 'iamcredentials'].map((name) => `${name}.googleapis.com:443`);

export function vertexUrl(location: string | undefined): string {
  if (location === 'us' || location === 'eu') return `https://aiplatform.${location}.rep.googleapis.com`;
  return `https://${location && location !== 'global' ? `${location}-` : ''}aiplatform.googleapis.com`;
}

/**
 * Google Cloud credentials cannot be relayed, since the agent signs or renews with them, and they may open a whole
 * cloud account. So they enter the sandbox only if the user passes their variable: no profile takes it by itself.
 */
export function googleCredentials(env: Launch['env'], sandboxed: boolean): Access {
  const file = env.GOOGLE_APPLICATION_CREDENTIALS;
  if (sandboxed && !file) {
    const usual = path.join(homeOf(env), '.config/gcloud/application_default_credentials.json');
    const message = "It needs Google Cloud credentials, which the agent's commands could then read.";
    throw new FareroError('invalid', 'agent-settings', message, {
      hint: `To allow that, add the provider with --env GOOGLE_APPLICATION_CREDENTIALS=FILE. Prefer an account that may only call models to your own login, ${usual}.`,
    });
  }
  return {
    env: {
      GOOGLE_APPLICATION_CREDENTIALS: file,
      METADATA_SERVER_DETECTION: env.METADATA_SERVER_DETECTION ?? 'none',
    },
    readable: file ? [file] : [],
    usualHosts: TOKEN_HOSTS,
  };
}
