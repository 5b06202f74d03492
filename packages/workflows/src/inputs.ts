import type {
  Changes,
  Child,
  Continuation,
  FailedCheck,
  FindingEvent,
  Reason,
  RecordEvent,
  Session,
  TextRef,
} from './events.ts';
import type { Failure } from './failure.ts';
import type { FindingPlace, Severity, Verdict } from './findings.ts';
import type { Limits } from './limits.ts';
import type { Usage } from './usage.ts';

/** Something that happened outside the machines. */
export type Input = HostInput | AgentInput | ToolInput;

/** From a person, or from the process that owns the run. */
export type HostInput =
  /** With `session`, the root goes on with the conversation of an earlier run. `findings` are that run's. */
  | { type: 'start'; objective: TextRef; session?: Session; mayWait?: boolean; findings?: FindingEvent[] }
  /** A new owner takes over, and the last one's agents are gone. `first` is applied before any turn begins. */
  | { type: 'resume'; limits?: Partial<Limits>; allowHosts?: string[]; mayWait?: boolean; first?: Steering[] }
  | Steering
  /** A deadline has come. */
  | { type: 'tick' }
  | { type: 'record'; event: RecordEvent }
  /** These tasks are in mid-turn, but only wait for their children. */
  | { type: 'stalled'; tasks: string[] }
  | Checked
  | { type: 'finish'; changes?: Changes };

export interface Checked {
  type: 'checked';
  failed?: FailedCheck;
  /** With `reviewLast`, once the checks have passed: a digest of the files, and which of them the checks changed. */
  files?: string;
  changedByChecks?: Changes;
}

export type Steering =
  | { type: 'pause'; reason: Reason }
  | { type: 'cancel'; reason: Reason }
  /** The owner of a waiting run stops its agents. */
  | { type: 'release' }
  /** `approves` counts only if the question asks for a permission. */
  | { type: 'answer'; question: string; text: TextRef; approves?: boolean }
  | { type: 'send'; text: TextRef };

/** The attempt that sent an input. If that attempt is over, the input is dropped, apart from its usage. */
export interface Caller {
  task: string;
  attempt: number;
}

export type AgentInput = Caller &
  (
    | { type: 'connected'; session: string; confirmedModel: string | null }
    | { type: 'reviewing'; files: string }
    | TurnEnd
    /** The agent's process turned out to have ended between two turns, which is no failure. */
    | { type: 'lost' }
    | AttemptFailure
  );

export interface TurnEnd {
  type: 'turnEnded';
  /** Absent if the agent said nothing. */
  message?: TextRef;
  /** The agent stopped in the middle of its work. */
  unfinished?: boolean;
  /** Sent with the turn's end and not before, so that reaching a limit does not cut a finished turn. */
  usage?: Usage;
}

export interface AttemptFailure {
  type: 'failed';
  failure: Failure;
  confirmedModel?: string;
  /** The agent completed a tool call in the turn that failed. */
  progressed?: boolean;
}

export type ToolInput = Caller &
  (
    | Delegation
    | FindingReport
    | FindingVerdict
    | { type: 'listed'; through: number }
    | { type: 'cancelTask'; child: string }
    | { type: 'ask'; text: TextRef }
    /** Asks to make the tool call `call`. It is granted if the person approved it earlier, or else they are asked. */
    | { type: 'permission'; call: string; text: TextRef }
    | { type: 'submit'; outcome: 'success' | 'failure'; result?: TextRef; alone?: TextRef }
  );

export interface FindingReport {
  type: 'reportFinding';
  place: FindingPlace;
  severity: Severity;
  words: TextRef;
}

export interface FindingVerdict {
  type: 'settleFinding';
  finding: string;
  verdict: Verdict;
  of?: string;
  reason?: TextRef;
}

/** The state holds live tasks only, so the host looks up what is needed about ended ones. */
export interface Delegation {
  type: 'delegate';
  /** As the agent wrote it: a bare name or a selector. */
  role: string;
  prompt: TextRef;
  maker?: string;
  /** The caller's children with this very prompt, oldest first. */
  twins?: Child[];
  /** The caller's child that `continue` named. */
  continues?: Child & Continuation;
}
