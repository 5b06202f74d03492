import { environmentOf, knownAgentOf, type Provider } from '@farero/agents';

/**
 * The key or stored login that the agent would use, if one is `found` on this machine. The vendor is not asked.
 * Undefined for an agent without a profile.
 */
export async function loginOf(provider: Provider): Promise<{ found?: string; hint: string } | undefined> {
  const known = knownAgentOf(provider);
  return known && { found: await known.findLogin(environmentOf(provider)), hint: known.loginHint };
}
