const CLOUDS = ['BEDROCK', 'FOUNDRY', 'VERTEX'] as const;

/** Each of these is a login by itself. */
export const KEY_VARIABLES = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'];

export function cloudOf(env: Readonly<Record<string, string>>): (typeof CLOUDS)[number] | undefined {
  return CLOUDS.find((cloud) => isOn(env[`CLAUDE_CODE_USE_${cloud}`]));
}

/** The values that Claude treats as true. */
export function isOn(value = ''): boolean {
  return /^(1|true|yes|on)$/i.test(value.trim());
}

/** Leaves out a cloud account's keys, which every command would see. The user can add those with `passEnv`. */
export const VARIABLES = [
  ...KEY_VARIABLES,
  ...['CLAUDE_CONFIG_DIR', 'CLAUDE_SECURESTORAGE_CONFIG_DIR', 'CLAUDE_CODE_EXECUTABLE'],
  ...['ANTHROPIC_BASE_URL', 'ANTHROPIC_CUSTOM_HEADERS', 'CLAUDE_CODE_API_KEY_HELPER_TTL_MS'],
  ...['CLAUDE_CODE_CLIENT_CERT', 'CLAUDE_CODE_CLIENT_KEY', 'CLAUDE_CODE_CLIENT_KEY_PASSPHRASE'],
  ...CLOUDS.flatMap((cloud) => [
    `CLAUDE_CODE_USE_${cloud}`,
    `ANTHROPIC_${cloud}_BASE_URL`,
    `CLAUDE_CODE_SKIP_${cloud}_AUTH`,
  ]),
  ...['AWS_REGION', 'AWS_PROFILE', 'AWS_BEARER_TOKEN_BEDROCK'],
  ...['ANTHROPIC_VERTEX_PROJECT_ID', 'CLOUD_ML_REGION'],
  ...['ANTHROPIC_FOUNDRY_API_KEY', 'ANTHROPIC_FOUNDRY_RESOURCE'],
  ...['CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS', 'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC'],
  ...['DISABLE_TELEMETRY', 'DISABLE_ERROR_REPORTING'],
];
