import { BEARER, GOOGLE_KEY, ModelEndpoint, type Address } from '../../keys/model-endpoint.ts';
import { joinAccess, unset, type Access } from '../access.ts';
import { googleCredentials, vertexUrl } from '../google-cloud.ts';
import type { Launch } from '../profile.ts';
import { savedVariables, shareGoogleLogin, storedKeyOf } from './login.ts';

const NO_KEYS = unset(['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_APPLICATION_CREDENTIALS']);
/** As Gemini divides GEMINI_CLI_CUSTOM_HEADERS: at a comma that a header's name follows. */
const BETWEEN_HEADERS = /,(?=\s*[\w!#$%&'*+.^`|~-]+\s*:)/;

/** Points a Gemini whose own folder is `folder` at its model, with only the key or login that `authType` uses. */
export async function configureEndpoint(authType: string, folder: string, launch: Launch): Promise<Access> {
  const env = { ...(await savedVariables(launch.env)), ...launch.env };
  const endpoint = new ModelEndpoint(launch);
  const isCodeAssist = authType === 'oauth-personal' || authType === 'compute-default-credentials';
  const name = authType === 'vertex-ai' ? 'GOOGLE_API_KEY' : 'GEMINI_API_KEY';
  const key = isCodeAssist
    ? undefined
    : env[name] || (authType === 'gemini-api-key' ? await storedKeyOf(env) : '');
  const given = {
    ...env,
    ...NO_KEYS,
    ...(key && { [name]: endpoint.key(name, key, { ...GOOGLE_KEY, ...BEARER }) }),
    GEMINI_CLI_CUSTOM_HEADERS: env.GEMINI_CLI_CUSTOM_HEADERS?.split(BETWEEN_HEADERS)
      .map((line) => {
        const [, header, value = ''] = /^\s*([^:]+?)\s*:(.*)$/s.exec(line) ?? [];
        return header === undefined ? line : `${header}: ${endpoint.header(header, value.trim())}`;
      })
      .join(', '),
  };

  const { setting, usual } = addressOf(authType, isCodeAssist, Boolean(key), env);
  const route = await endpoint.open({ setting, usual, configured: env[setting], env });
  const login = authType === 'oauth-personal' ? await shareGoogleLogin(folder, launch) : undefined;
  const usesCloudLogin = !key && !login && (isCodeAssist || authType === 'vertex-ai');
  return joinAccess(
    { env: { ...given, ...(route.relayUrl && { [setting]: route.relayUrl }) } },
    route,
    login ?? (usesCloudLogin ? googleCredentials(env, launch.sandboxed) : {}),
  );
}

function addressOf(
  authType: string,
  isCodeAssist: boolean,
  hasKey: boolean,
  { GOOGLE_CLOUD_LOCATION: location }: Launch['env'],
): Pick<Address, 'setting' | 'usual'> {
  if (isCodeAssist) return { setting: 'CODE_ASSIST_ENDPOINT', usual: 'https://cloudcode-pa.googleapis.com' };
  if (authType !== 'vertex-ai')
    return { setting: 'GOOGLE_GEMINI_BASE_URL', usual: 'https://generativelanguage.googleapis.com' };
  // With a key, Gemini ignores every location but `us` and `eu`.
  const isHeeded = !hasKey || location === 'us' || location === 'eu';
  return { setting: 'GOOGLE_VERTEX_BASE_URL', usual: vertexUrl(isHeeded ? location : undefined) };
}
