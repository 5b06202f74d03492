import { FareroError } from '@farero/base';
import { isMirror } from '@farero/store';
import type { Reply } from '@farero/workflows';
import type { Engine } from '../engine.ts';

export function refusalOf(id: string, { code, message }: NonNullable<Reply['refusal']>): FareroError {
  return new FareroError('refused', code, message, { hint: `See where it stands: farero runs show ${id}` });
}

/** Its conversations and its clone were on a worker. */
export function refuseMirror({ database }: Engine, id: string, command: string): void {
  if (!isMirror(database, id)) return;
  throw new FareroError(
    'refused',
    'local-only',
    `Run ${id} is on Temporal, and runs ${command} is for local runs.`,
    {
      hint: 'Start a new run with --engine temporal.',
    },
  );
}
