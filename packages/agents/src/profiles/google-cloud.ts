import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Access } from './access.ts';
import type { Launch } from './profile.ts';
import { homeOf } from './user-files.ts';

/** Where Google's library trades each kind of credentials for an access token. */
const TOKEN_HOSTS = ['oauth2', 'sts', 'iamcredentials'].map((name) => `${name}.googleapis.com:443`);

export function vertexUrl(location: string | undefined): string {
  if (location === 'us' || location === 'eu') return `https://aiplatform.${location}.rep.googleapis.com`;
  return `https://${location && location !== 'global' ? `${location}-` : ''}aiplatform.googleapis.com`;
}

/** The user's application default credentials. They cannot be relayed: the agent signs or renews with them. */
export function googleCredentials(env: Launch['env']): Access {
  const usual = path.join(homeOf(env), '.config/gcloud/application_default_credentials.json');
  const file = env.GOOGLE_APPLICATION_CREDENTIALS || [usual].find(existsSync);
  return {
    env: {
      GOOGLE_APPLICATION_CREDENTIALS: file,
      METADATA_SERVER_DETECTION: env.METADATA_SERVER_DETECTION ?? 'none',
    },
    readable: file ? [file] : [],
    usualHosts: TOKEN_HOSTS,
  };
}
