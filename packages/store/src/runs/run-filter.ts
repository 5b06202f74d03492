import type { RunState } from '@farero/workflows';
import type { SearchTerm } from './words.ts';

/** As the journal has it: `running` even if the owner has died. */
export type StoredStatus = Exclude<RunState['phase'], 'planned' | 'ending'>;

export interface RunFilter {
  status?: StoredStatus;
  ids?: string[];
  repositories?: string[];
  engine?: 'local' | 'temporal';
  package?: string;
  /** Each is `package/template`. */
  workflows?: string[];
  labels?: Record<string, string>;
  /** The earliest start, in milliseconds since 1970. */
  since?: number;
  /** The runs that started before this. */
  until?: number;
  /** From `searchTerms`. A run must match each, in its id or a text. Call `updateSearchIndex` first. */
  terms?: SearchTerm[];
}

/** SQL, and a value for each `?` in it. */
export type Clause = [sql: string, ...values: unknown[]];

/** A condition on `runs`. It names only what is asked for, so that SQLite can pick an index. */
export function conditionOf(filter: RunFilter): Clause {
  const { status, ids, repositories, engine, workflows, labels = {}, since, until, terms = [] } = filter;
  const clauses: Clause[] = [];
  if (status !== undefined) clauses.push(['runs.status = ?', status]);
  if (ids !== undefined) clauses.push(['runs.id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)]);
  // Parameters and not `json_each`: with one value, SQLite knows that the index gives the runs in order.
  if (repositories !== undefined)
    clauses.push([`runs.repository IN (${repositories.map(() => '?').join()})`, ...repositories]);
  if (engine !== undefined)
    clauses.push([`runs.id ${engine === 'local' ? 'NOT ' : ''}IN (SELECT run FROM mirrors)`]);
  if (filter.package !== undefined) clauses.push(['runs.package = ?', filter.package]);
  if (workflows !== undefined)
    clauses.push([`runs.workflow IN (${workflows.map(() => '?').join()})`, ...workflows]);
  for (const label of Object.entries(labels))
    clauses.push(['runs.number IN (SELECT number FROM run_labels WHERE key = ? AND value = ?)', ...label]);
  if (since !== undefined) {
    // Lists are in the order of `number`, so without a lowest one they would scan down to the oldest run.
    const first = 'SELECT min(number) FROM runs INDEXED BY runs_by_start WHERE started_at >= ?';
    clauses.push([`runs.number >= (${first}) AND +runs.started_at >= ?`, since, since]);
  }
  if (until !== undefined) clauses.push(['+runs.started_at < ?', until]);
  for (const { query, idPrefix = null } of terms) {
    const byId = 'SELECT number FROM runs WHERE id >= ? AND id < ? || char(0x10ffff)';
    const found = `SELECT rowid >> 32 FROM run_words(?) UNION ALL ${byId}`;
    clauses.push([`runs.number IN (${found})`, query, idPrefix, idPrefix]);
  }
  return [clauses.map(([sql]) => sql).join(' AND ') || 'true', ...clauses.flatMap(([, ...values]) => values)];
}
