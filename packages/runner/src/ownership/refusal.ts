import { FareroError } from '@farero/base';
import { requireRun } from '@farero/history';
import type { RunRow, Store } from '@farero/store';
import type { Reply } from '@farero/workflows';

export function refusalOf(id: string, { code, message }: NonNullable<Reply['refusal']>): FareroError {
  return new FareroError('refused', code, message, { hint: `See where it stands: farero runs show ${id}` });
}

export function requireUnended(store: Store, id: string): RunRow {
  const row = requireRun(store, id);
  if (row.endedAt === undefined) return row;
  throw refusalOf(id, { code: 'run-ended', message: `Run ${id} is over: ${row.status}.` });
}
