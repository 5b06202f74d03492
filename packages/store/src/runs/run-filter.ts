import type { RunState } from '@farero/workflows';

/** As the journal has it: `running` even if the owner has died. */
export type StoredStatus = Exclude<RunState['phase'], 'planned' | 'ending'>;

export interface RunFilter {
  status?: StoredStatus;
  ids?: string[];
  repositories?: string[];
  engine?: 'local' | 'temporal';
  /** `package/template`, or a package. */
  workflow?: string;
  labels?: Record<string, string>;
  /** The earliest start, in milliseconds since 1970. */
  since?: number;
  /** From `searchTerms`. A run must match each, in any of its texts. Call `updateSearchIndex` first. */
  terms?: string[];
}

/** SQL, and a value for each `?` in it. */
export type Clause = [sql: string, ...values: unknown[]];

/** A condition on `runs`. It names only what is asked for, so that SQLite can pick an index. */
export function conditionOf({
  status,
  ids,
  repositories,
  engine,
  workflow,
  labels = {},
  since,
  terms = [],
}: RunFilter): Clause {
  const clauses: Clause[] = [];
  if (status !== undefined) clauses.push(['runs.status = ?', status]);
  if (ids !== undefined) clauses.push(['runs.id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)]);
  // Parameters and not `json_each`: with one value, SQLite knows that the index gives the runs in order.
  if (repositories !== undefined)
    clauses.push([`runs.repository IN (${repositories.map(() => '?').join()})`, ...repositories]);
  if (engine !== undefined)
    clauses.push([`runs.id ${engine === 'local' ? 'NOT ' : ''}IN (SELECT run FROM mirrors)`]);
  if (workflow !== undefined)
    clauses.push([workflow.includes('/') ? 'runs.workflow = ?' : 'runs.package = ?', workflow]);
  for (const label of Object.entries(labels))
    clauses.push(['runs.number IN (SELECT number FROM run_labels WHERE key = ? AND value = ?)', ...label]);
  if (since !== undefined) {
    // Lists are in the order of `number`, so without a lowest one they would scan down to the oldest run.
    const first = 'SELECT min(number) FROM runs INDEXED BY runs_by_start WHERE started_at >= ?';
    clauses.push([`runs.number >= (${first}) AND +runs.started_at >= ?`, since, since]);
  }
  for (const term of terms) clauses.push(['runs.number IN (SELECT rowid >> 32 FROM run_words(?))', term]);
  return [clauses.map(([sql]) => sql).join(' AND ') || 'true', ...clauses.flatMap(([, ...values]) => values)];
}
