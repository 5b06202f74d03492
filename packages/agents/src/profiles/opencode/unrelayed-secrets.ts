import { FareroError } from '@farero/base';
import type { Logins, ProviderConfig } from './user-config.ts';

/** A cache's key is only a label. */
const SECRET_OPTION = /((?<!cache_?)key(_?id)?|token|secret|password|authorization)$/i;
const FROM_VARIABLE = /^((Bearer|Basic) )?\{env:[^}]+\}$/;

/**
 * Refuses a provider with a secret that the relay cannot keep out of the sandbox. One that comes from a variable goes in,
 * since the user has passed that by name.
 */
export function refuseUnrelayedSecrets(
  id: string,
  model: string,
  written: ProviderConfig | undefined,
  stored: Logins[string] | undefined,
  isRelayed: boolean,
): void {
  const { apiKey, headers, ...others } = written?.options ?? {};
  const lacksAddress = !isRelayed && stored?.type !== 'oauth';
  // With a subscription, the key is left out.
  const options = { ...others, ...(!isRelayed && { headers }), ...(lacksAddress && { apiKey }) };
  const models = isRelayed ? {} : { [model]: { headers: written?.models?.[model]?.headers } };
  const [option] = findSecrets({ options, models }, `provider.${id}`);
  const secret = option ?? (lacksAddress && stored?.key ? `the stored key of ${id}` : undefined);
  if (secret === undefined) return;
  const reason = lacksAddress ? 'there is no address to relay it to' : 'it cannot be relayed';
  const toRelay = lacksAddress ? `Set provider.${id}.options.baseURL in opencode's config. ` : '';
  throw new FareroError(
    'invalid',
    'agent-settings',
    `The agent's commands could read ${secret}: ${reason}.`,
    {
      hint: `${toRelay}To let it into the sandbox, write it in that config as {env:VAR}, and add the provider with --pass-env VAR.`,
    },
  );
}

function findSecrets(value: unknown, place: string): string[] {
  if (typeof value === 'string')
    return SECRET_OPTION.test(place) && value !== '' && !FROM_VARIABLE.test(value) ? [place] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => findSecrets(item, `${place}.${name}`));
}
