import type { OfferedModel } from '@farero/roles';
import type { Database } from './database/database.ts';
import { readRows, writeOne } from './database/queries.ts';
import { sha256 } from './runs/texts.ts';

export interface CachedModels {
  models: OfferedModel[];
  /** When the agent was asked, in milliseconds since 1970. */
  askedAt: number;
}

/** The models that the provider last offered. Undefined if its `definition` has changed since. */
export function readOfferedModels(
  database: Database,
  provider: string,
  definition: object,
): CachedModels | undefined {
  const sql = 'SELECT models, asked_at AS askedAt FROM offered_models WHERE provider = ? AND fingerprint = ?';
  return readRows<CachedModels>(database, ['models'], sql, provider, fingerprintOf(definition))[0];
}

export function saveOfferedModels(
  database: Database,
  provider: string,
  definition: object,
  models: readonly OfferedModel[],
): void {
  writeOne(
    database,
    'REPLACE INTO offered_models (provider, fingerprint, models, asked_at) VALUES (?, ?, ?, ?)',
    provider,
    fingerprintOf(definition),
    JSON.stringify(models),
    Date.now(),
  );
}

// Only a hash is stored, since a definition's `env` may hold a key.
function fingerprintOf(definition: object): string {
  return sha256(JSON.stringify(definition));
}
