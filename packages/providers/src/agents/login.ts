import { environmentOf, knownAgentOf, type Provider } from '@farero/agents';

/** Only what is on this machine is looked at: whether the vendor accepts it shows at the first prompt. */
export interface Login {
  /** The key or stored login that the agent would use. */
  found?: string;
  hint: string;
}

/** Undefined for a plain ACP agent, whose ways farero does not know. */
export async function loginOf(provider: Provider): Promise<Login | undefined> {
  const known = knownAgentOf(provider);
  return known && { found: await known.findLogin(environmentOf(provider)), hint: known.loginHint };
}
