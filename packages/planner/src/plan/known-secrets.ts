import { environmentOf, type Provider } from '@farero/agents';
import { FareroError, Masker } from '@farero/base';
import { maskStoredKeys } from '@farero/plugins';
import { baseEnvironment, pickVariables } from '@farero/sandbox';
import { grantsOf, loadSettings, type Engine } from '@farero/store';
import type { RunResources } from '../stored-plan/run-resources.ts';

/** A masker for the secrets that are known before a run's first agent starts. */
export function maskerFor(
  engine: Engine,
  { providers, grants }: Pick<RunResources, 'providers' | 'grants'>,
): Masker {
  const masker = new Masker();
  masker.addVariables(baseEnvironment(process.env));
  // No agent is given these, but one with no sandbox can find them.
  masker.addVariables(pickVariables(process.env, ['GH_TOKEN', 'GITHUB_TOKEN']));
  masker.addVariables(pickVariables(process.env, grants.passEnv), grants.passEnv);
  for (const provider of providers.values()) masker.addVariables(environmentOf(provider), provider.passEnv);
  maskStoredKeys(engine, masker);
  return masker;
}

/** For a message or an answer that another process stores for a run, before the run's own masker can see it. */
export async function maskerOfSettings(engine: Engine): Promise<Masker> {
  const settings = await loadSettings(engine.home, engine.home.folder).catch((error: unknown) => {
    // Broken settings must not keep a person from steering a run that is under way.
    if (error instanceof FareroError) return undefined;
    throw error;
  });
  const providers = Object.entries(settings?.user.providers ?? {}).map(
    ([name, definition]): [string, Provider] => [name, { ...definition, name, command: [] }],
  );
  return maskerFor(engine, { providers: new Map(providers), grants: grantsOf(settings?.user ?? {}) });
}
