import { randomBytes } from 'node:crypto';
import type { Database } from '../database/database.ts';
import { readColumn, readRows, writeOne } from '../database/queries.ts';
import type { Home } from '../home.ts';
import { isCallAlive, openCallFolder, type CallFolder } from './folders.ts';

/** Only a chat's tickets expire. A run's are deleted with the run. */
const CHAT_TICKETS_KEPT_MS = 30 * 24 * 3_600_000;

/** How a package command ended. The package's keys are masked in every text. */
export interface CommandResult {
  status: 'completed' | 'failed' | 'cancelled';
  /** Null if it was stopped, or did not start. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Why it did not complete. */
  reason?: string;
}

/** Who may use a ticket: a task of a run, or a chat in a folder. */
export interface TicketHolder {
  run?: string;
  caller: string;
  folder?: string;
}

interface TicketRequest extends TicketHolder {
  package: string;
  revision: string;
  command: string;
  input: Record<string, string | number | boolean>;
  args: string[];
}

/** Permission to run one command once. It is `uncertain` if the process that ran it died. */
export interface Ticket extends TicketRequest, Partial<Omit<CommandResult, 'status'>> {
  id: string;
  status: 'prepared' | 'running' | 'uncertain' | CommandResult['status'];
  /** Milliseconds since 1970, as is `endedAt`. */
  startedAt?: number;
  endedAt?: number;
}

/** Returns the id of the caller's latest ticket for the same call. It makes a ticket if there is none, or if `isNew`. */
export function issueTicket(database: Database, request: TicketRequest, isNew: boolean): string {
  const { run = null, folder = null, input, args } = request;
  const row = { ...request, run, folder, input: JSON.stringify(input), args: JSON.stringify(args) };
  const latest = database.statement<{ id: string }>(
    `SELECT id FROM tickets WHERE run IS @run AND caller = @caller AND revision = @revision
     AND command = @command AND input = @input AND args = @args ORDER BY number DESC LIMIT 1`,
  );
  const insert = database.statement(
    `INSERT INTO tickets (id, run, caller, folder, package, revision, command, input, args, status, prepared_at)
     VALUES (@id, @run, @caller, @folder, @package, @revision, @command, @input, @args, 'prepared', @now)`,
  );
  const expire = database.statement('DELETE FROM tickets WHERE run IS NULL AND prepared_at < ?');
  return database.write(() => {
    const earlier = isNew ? undefined : latest.get(row);
    if (earlier !== undefined) return earlier.id;
    const [id, now] = [`ticket-${randomBytes(8).toString('hex')}`, Date.now()];
    if (run === null) expire.run(now - CHAT_TICKETS_KEPT_MS);
    insert.run({ ...row, id, now });
    return id;
  });
}

/** Marks the ticket as used before its command starts. Undefined if it was used already. */
export function claimTicket(
  home: Home,
  database: Database,
  ticket: Ticket,
  owner: string,
): CallFolder | undefined {
  const claim = `UPDATE tickets SET status = 'running', started_at = ? WHERE id = ? AND status = 'prepared'`;
  return database.write(() =>
    writeOne(database, claim, Date.now(), ticket.id)
      ? openCallFolder(home, database, owner, ticket.id)
      : undefined,
  );
}

/** Call it before the ticket's folder is closed, or the ticket would be `uncertain` in between. */
export function finishTicket(database: Database, id: string, result: CommandResult): void {
  writeOne(
    database,
    `UPDATE tickets SET status = @status, ended_at = @now, exit_code = @exitCode, reason = @reason,
     stdout = @stdout, stderr = @stderr WHERE id = @id`,
    { ...result, reason: result.reason ?? null, id, now: Date.now() },
  );
}

export function findTicket(home: Home, database: Database, id: string): Ticket | undefined {
  const sql = `SELECT id, run, caller, folder, package, revision, command, input, args, status, started_at AS startedAt,
    ended_at AS endedAt, exit_code AS exitCode, reason, stdout, stderr FROM tickets WHERE id = ?`;
  const read = (): Ticket | undefined => readRows<Ticket>(database, ['input', 'args'], sql, id)[0];
  const seen = read();
  if (seen?.status !== 'running') return seen;
  // Under the write lock, so that the command cannot finish between reading its row and testing its lock.
  return database.write(() => {
    const ticket = read();
    return ticket?.status === 'running' && !isCallAlive(home, id)
      ? { ...ticket, status: 'uncertain' }
      : ticket;
  });
}

/** Every command that a run's tasks prepared, oldest first. One at a time, since each holds its output. */
export function* readRunTickets(home: Home, database: Database, run: string): Generator<Ticket> {
  for (const id of readColumn(database, 'SELECT id FROM tickets WHERE run = ? ORDER BY number', run)) {
    const ticket = findTicket(home, database, id);
    if (ticket !== undefined) yield ticket;
  }
}
