/** The hosts that AWS's libraries call to list Bedrock's models, assume a role, and use single sign-on. */
export function awsHosts(region: string): string[] {
  return ['bedrock', 'sts', 'portal.sso', 'oidc'].map((service) => `${service}.${region}.amazonaws.com:443`);
}

export function awsRegion(env: Readonly<Record<string, string>>): string {
  return env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
}
