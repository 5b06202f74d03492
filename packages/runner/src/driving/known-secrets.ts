import { environmentOf } from '@farero/agents';
import { Masker } from '@farero/base';
import { maskStoredKeys } from '@farero/plugins';
import { baseEnvironment, pickVariables } from '@farero/sandbox';
import type { Engine } from '../engine.ts';
import type { Kit } from './kit.ts';

/** A masker for the secrets that are known before a run's first agent starts. */
export function maskerFor(engine: Engine, { providers, grants }: Kit): Masker {
  const masker = new Masker();
  masker.addVariables(baseEnvironment(process.env));
  masker.addVariables(pickVariables(process.env, grants.passEnv), grants.passEnv);
  for (const provider of providers.values()) masker.addVariables(environmentOf(provider), provider.passEnv);
  maskStoredKeys(engine, masker);
  return masker;
}
