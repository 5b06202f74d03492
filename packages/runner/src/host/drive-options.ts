import type { PermissionRequest, TranscriptEntry } from '@farero/agents';
import type { PlanOptions } from '@farero/planner';
import type { Limits, Plan, RunEvent } from '@farero/workflows';

/** How the process that owns a run reports to a person and asks them. A callback that throws interrupts the run. */
export interface DriveOptions {
  /** Hands the run to a new background process, and returns once that owns it. It calls none of these callbacks. */
  detach?: boolean;
  /** Makes `limits.maxWaitMs` 6 hours by default, and not 0. So does `detach`. */
  mayWait?: boolean;
  /** Called before any event. */
  onStart?: (run: { id: string; plan: Plan }) => void;
  /** Called for each new event, once it is stored. */
  onEvent?: (event: RunEvent) => void;
  onEntry?: (task: string, entry: TranscriptEntry) => void;
  /** A tool call has begun, or has changed. `title` is undefined when it has ended. */
  onCall?: (task: string, call: string, title: string | undefined) => void;
  onWarning?: (warning: string) => void;
  /** Without it, a run that needs an answer stops as `waiting`. `signal` aborts if none is needed any more. */
  ask?: (question: { id: string; role: string; text: string }, signal: AbortSignal) => Promise<string>;
  /** Decides a writer's request at level `copy`. Without it, such a request is rejected and becomes a question. */
  permit?: (request: PermissionRequest & { role: string }, signal: AbortSignal) => Promise<boolean>;
  /** Aborting it pauses the run. A reason such as `'SIGINT'` is recorded as the signal. */
  signal?: AbortSignal;
}

export interface ResumeOptions extends DriveOptions, Pick<PlanOptions, 'allowHosts'> {
  /** Each limit that is given replaces the run's own. */
  limits?: Partial<Limits>;
}
