import { own } from '@farero/base';
import { baseEnvironment, pickVariables } from '@farero/sandbox';
import type { KnownAgent } from './profiles/profile.ts';
import { KNOWN_AGENTS } from './profiles/known-agents.ts';
import type { Provider } from './provider.ts';
import { bypassProxy } from './proxy.ts';

export function knownAgentOf({ profile }: Pick<Provider, 'profile'>): KnownAgent | undefined {
  return profile === undefined ? undefined : own(KNOWN_AGENTS, profile);
}

/** The only variables that a provider's agent gets. */
export function environmentOf(provider: Provider): Record<string, string> {
  const env = {
    ...baseEnvironment(process.env),
    ...pickVariables(process.env, knownAgentOf(provider)?.variables ?? []),
    ...provider.env,
    ...pickVariables(process.env, provider.passEnv ?? []),
  };
  return { ...env, ...bypassProxy(env) };
}
