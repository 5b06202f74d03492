import { FareroError } from '@farero/base';
import { requireRun, type Archive } from '@farero/history';
import type { RunRow } from '@farero/store';
import type { Reply } from '@farero/workflows';

export function refusalOf(id: string, { code, message }: NonNullable<Reply['refusal']>): FareroError {
  return new FareroError('refused', code, message, { hint: `See where it stands: farero runs show ${id}` });
}

export function requireUnended(archive: Archive, id: string): RunRow {
  const row = requireRun(archive, id);
  if (row.endedAt === undefined) return row;
  throw refusalOf(id, { code: 'run-ended', message: `Run ${id} is over: ${row.status}.` });
}
