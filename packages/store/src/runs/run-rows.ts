import type { Changes, Limits, Plan, Reason, Usage } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { decodeRow } from './decode-row.ts';
import { readText } from './texts.ts';

export interface RunRow {
  id: string;
  workflow: string;
  title: string;
  /** As the journal has it: `running` even if the owner has died. */
  status: 'running' | 'waiting' | 'paused' | 'completed' | 'failed' | 'cancelled';
  startedAt: number;
  endedAt?: number;
  taskCount: number;
  usage: Usage;
  limits: Limits;
  reason?: Reason;
  changes?: Changes;
  /** Digests of texts. */
  plan: string;
  result?: string;
}

export interface RunFilter {
  status?: RunRow['status'];
  /** `package/template`, or a package. */
  workflow?: string;
  idPrefix?: string;
  limit?: number;
}

const COLUMNS = `id, workflow, title, status, started_at AS startedAt, ended_at AS endedAt, task_count AS taskCount,
  usage, limits, reason, changes, plan, result`;

const decode = (row: object): RunRow => decodeRow(row, ['usage', 'limits', 'reason', 'changes']) as RunRow;

export function readRun(database: Database, id: string): RunRow | undefined {
  const row = database.statement<object>(`SELECT ${COLUMNS} FROM runs WHERE id = ?`).get(id);
  return row && decode(row);
}

/** Newest first. */
export function readRuns(
  database: Database,
  { status, workflow, idPrefix = '', limit = -1 }: RunFilter,
): RunRow[] {
  return database
    .statement<object>(
      `SELECT ${COLUMNS} FROM runs
       WHERE (@status IS NULL OR status = @status)
         AND (@workflow IS NULL OR workflow = @workflow OR instr(workflow, @workflow || '/') = 1)
         AND instr(id, @idPrefix) = 1
       ORDER BY number DESC LIMIT @limit`,
    )
    .all({ status, workflow, idPrefix, limit })
    .map(decode);
}

export function findFollowUp(database: Database, run: string): string | undefined {
  return database.statement<{ id: string }>('SELECT id FROM runs WHERE continues = ?').get(run)?.id;
}

export function readPlan(database: Database, run: RunRow): Plan {
  return JSON.parse(readText(database, run.id, run.plan)) as Plan;
}
