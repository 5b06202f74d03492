import { own } from '@farero/base';
import { baseEnvironment, pickVariables } from '@farero/sandbox';
import type { KnownAgent } from './profiles/profile.ts';
import { KNOWN_AGENTS } from './profiles/known-agents.ts';
import type { Provider } from './provider.ts';
import { bypassProxy } from './proxy.ts';

export function knownAgentOf({ profile }: Pick<Provider, 'profile'>): KnownAgent | undefined {
  return profile === undefined ? undefined : own(KNOWN_AGENTS, profile);
}

/** What to do when a provider's login or key is refused. */
export function loginHintOf(provider: Provider): string {
  const keys = provider.passEnv?.join(', ');
  return (
    knownAgentOf(provider)?.loginHint ??
    (keys
      ? `Check the key that providers.${provider.name}.passEnv passes to the agent: ${keys}.`
      : `Log in with the agent's own program, or name its key in providers.${provider.name}.passEnv.`)
  );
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
