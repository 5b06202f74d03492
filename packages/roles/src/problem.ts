import type { ErrorCode } from '@farero/base';

export interface RoleProblem {
  code: ErrorCode;
  /** The selectors of the roles concerned. */
  roles: string[];
  message: string;
  /** The next step, with the command to type where there is one. */
  hint: string;
}

export type Outcome<Value> = ({ ok: true } & Value) | Refusal;

export interface Refusal {
  ok: false;
  /** Never empty. */
  problems: RoleProblem[];
}

export function refuse(...problems: RoleProblem[]): Refusal {
  return { ok: false, problems };
}
