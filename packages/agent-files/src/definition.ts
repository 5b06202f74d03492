import type { Diagnostic, Rejected } from '@farero/base';
import type { ModelChoice } from '@farero/manifest';

/** What an agent file says, whichever client it was written for. */
export interface AgentDefinition {
  /** The name that it gives itself, which may be any text. */
  title?: string;
  description?: string;
  instructions: string;
  /** False only if the file grants editing in so many words, and excepts no path. */
  readOnly: boolean;
  /** The models that it prefers. They need not be on offer. */
  models: ModelChoice[];
  /** What it says that has no effect here, such as `hooks`. */
  ignored: string[];
}

export type Read<Value> = { ok: true; value: Value } | Rejected;

export function reject(file: string, problem: Pick<Diagnostic, 'line' | 'message' | 'fix'>): Rejected {
  return { ok: false, diagnostics: [{ severity: 'error', code: 'invalid-agent-file', file, ...problem }] };
}
