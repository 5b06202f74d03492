export type RoleProblemCode =
  | 'unknown-role'
  | 'ambiguous-role'
  | 'missing-role'
  | 'too-many-roles'
  | 'too-many-models'
  | 'invalid-binding'
  | 'binding-widens-access'
  | 'binding-adds-delegation'
  | 'root-cannot-delegate'
  | 'requirement-unmet'
  | 'no-provider'
  | 'no-model'
  | 'not-independent'
  | 'search-limit';

export interface RoleProblem {
  code: RoleProblemCode;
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
