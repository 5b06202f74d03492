import { gunzipSync, gzipSync } from 'node:zlib';
import { FareroError } from '@farero/base';
import { hashText } from '@farero/store';
import type { Plan } from '@farero/workflows';
import type { RunArguments } from '../protocol.ts';

/** Temporal's limit for a payload is 2 MiB. */
const MAX_ARGUMENT_BYTES = 1_800_000;

export function argumentsOf(run: string, plan: Plan, mayWait?: boolean): RunArguments {
  const roles = plan.roles.map((role) => ({ ...role, instructions: '' })) as Plan['roles'];
  const rules = { ...plan, roles, objective: '', packages: [], simulate: undefined };
  const first = {
    plan: gzipSync(JSON.stringify(plan)).toString('base64'),
    objective: hashText(plan.objective).ref,
    mayWait,
  };
  if (Buffer.byteLength(JSON.stringify([rules, first])) <= MAX_ARGUMENT_BYTES) return { run, rules, first };
  throw new FareroError(
    'refused',
    'plan-too-large',
    'The objective and instructions are over 1.8 MB, even compressed.',
    {
      hint: 'Commit the material as a file, and name that file in the objective.',
    },
  );
}

export function unpackPlan(packed: string): Plan {
  return JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()) as Plan;
}
