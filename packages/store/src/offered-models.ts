import type { OfferedModel } from '@farero/roles';
import type { Database } from './database/database.ts';
import { sha256 } from './runs/texts.ts';

export interface CachedModels {
  models: OfferedModel[];
  /** When the agent was asked, in milliseconds since 1970. */
  askedAt: number;
}

/** What the provider last offered, unless its definition, which is any JSON, has changed since. */
export function readOfferedModels(
  database: Database,
  provider: string,
  definition: object,
): CachedModels | undefined {
  const row = database
    .statement<{ models: string; asked_at: number }>(
      'SELECT models, asked_at FROM offered_models WHERE provider = ? AND fingerprint = ?',
    )
    .get(provider, fingerprintOf(definition));
  return row && { models: JSON.parse(row.models) as OfferedModel[], askedAt: row.asked_at };
}

export function saveOfferedModels(
  database: Database,
  provider: string,
  definition: object,
  models: readonly OfferedModel[],
): void {
  database.write(() =>
    database
      .statement('REPLACE INTO offered_models (provider, fingerprint, models, asked_at) VALUES (?, ?, ?, ?)')
      .run(provider, fingerprintOf(definition), JSON.stringify(models), Date.now()),
  );
}

// Only a hash is stored, since a definition's `env` may hold a key.
function fingerprintOf(definition: object): string {
  return sha256(JSON.stringify(definition));
}
