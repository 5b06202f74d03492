import type { ErrorCode } from '@farero/base';
import type { ResolvedModel } from '@farero/roles';
import type { Failure, FailureKind } from './failure.ts';
import type { FindingPlace, Severity, Verdict } from './findings.ts';
import type { Limits } from './limits.ts';
import type { Usage } from './usage.ts';

/** One entry of a run's journal. `seq` counts from 1, and `at` is in milliseconds since 1970. */
export type RunEvent = EventBody & { seq: number; at: number };

export type EventBody = LifecycleEvent | TaskEvent | FindingEvent | RecordEvent;

export type EventOf<Type extends EventBody['type']> = Extract<EventBody, { type: Type }>;

/** Names a stored text by its SHA-256, so that events stay small whatever agents write. */
export interface TextRef {
  digest: string;
  length: number;
}

/** Why a run waits for a model, paused, failed or was cancelled. */
export interface Reason {
  code: ErrorCode | FailureKind;
  message: string;
  /** With code `limit`. */
  limit?: keyof Limits;
  /** With code `signal`, such as `SIGINT`. */
  signal?: string;
  /** With code `quota` or `no-model`, when a model can be tried again, in milliseconds since 1970. */
  until?: number;
}

/** Whether a stored or shown run waits for a model, rather than for an answer. */
export function waitsForQuota({ status, reason }: { status: string; reason?: Reason }): boolean {
  return status === 'waiting' && reason !== undefined;
}

export type Outcome = 'completed' | 'failed' | 'cancelled';

export type LifecycleEvent =
  | { type: 'run.started'; mayWait?: boolean }
  /** With a `reason` it waits for a model, and goes on by itself. Without one, it waits for an answer. */
  | { type: 'run.waiting'; reason?: Reason }
  | { type: 'run.paused'; reason: Reason }
  /** `allowHosts` add to the hosts allowed so far. An absent `mayWait` keeps its earlier value. */
  | { type: 'run.resumed'; limits: Limits; allowHosts?: string[]; mayWait?: boolean }
  /** The outcome is decided. The run ends once its agents are gone and its changes are known. */
  | { type: 'run.ending'; outcome: Outcome; reason?: Reason }
  | { type: `run.${Outcome}`; reason?: Reason; changes?: Changes };

/** Files that differ from when the run, or the turn, began. */
export interface Changes {
  /** Only the first ones, if `count` is large. */
  files: string[];
  count: number;
}

/** An agent's own name for a conversation, with the model it was held on. */
export interface Session {
  id: string;
  model: ResolvedModel;
}

/** A finished task whose conversation a new task goes on with. */
export interface Continuation {
  task: string;
  /** The task that began the conversation. */
  conversation: string;
  session?: Session;
}

/** What a turn begins with: the brief, the brief and all that happened since, or only what is new. */
export type Opening = 'brief' | 'recap' | 'news';

export type TaskEvent = { task: string } & (
  | {
      type: 'task.created';
      role: string;
      prompt: TextRef;
      parent?: string;
      maker?: string;
      continues?: Continuation;
      /** Only for a root that continues the conversation of an earlier run. */
      session?: Session;
    }
  | { type: 'task.started' }
  | { type: 'task.completed'; report?: TextRef }
  | { type: 'task.failed'; failure: Failure }
  | { type: 'task.cancelled'; reason: string }
  | { type: 'attempt.started'; attempt: number; model: ResolvedModel }
  | { type: 'attempt.connected'; attempt: number; session: string; confirmedModel: string | null }
  | {
      type: 'attempt.failed';
      attempt: number;
      failure: Failure;
      /** Present if the failure passes with time. No task of the run uses the model until then. */
      retryAt?: number;
      confirmedModel?: string;
      /** The agent got something done before it failed. */
      progressed?: true;
    }
  | { type: 'attempt.stopped'; attempt: number; outcome: 'suspended' | 'interrupted' }
  | { type: 'turn.started'; opening: Opening }
  /** With `offered`, the task had nothing outstanding, and the message was meant as its report. */
  | { type: 'turn.ended'; message?: TextRef; offered?: true }
  /** The task repeated a delegation of its cut turn, and was given `child` again. */
  | { type: 'delegation.repeated'; child: string }
  /** The task was shown its children that ended up to event `through`. */
  | { type: 'reports.listed'; through: number }
  /** With `call`, it asks for permission to make the tool call of that digest. */
  | { type: 'question.asked'; question: string; text: TextRef; call?: string }
  | { type: 'question.answered'; question: string; text: TextRef; granted?: boolean }
  | { type: 'permission.used'; call: string }
  | { type: 'message.sent'; text: TextRef }
  /** The turn stopped short of a report, with `message` as its last words. */
  | { type: 'report.requested'; message?: TextRef }
  /** `alone` is the root's reason for delegating to no member. */
  | { type: 'result.submitted'; outcome: 'success' | 'failure'; result?: TextRef; alone?: TextRef }
  /** A task of a `reviewLast` role is about to see the files, of which `files` is a digest. */
  | { type: 'review.started'; files: string }
  /** The root's `report` is held back while the host runs the plan's checks, and looks at the final files. */
  | { type: 'check.started'; report?: TextRef }
  | { type: 'check.ended'; passed: boolean }
  | { type: 'requirement.missed'; miss: Miss }
);

/** What kept the root's report from completing the run. */
export interface Miss {
  /** Tasks that failed, and are the latest of their roles. */
  failed?: Child[];
  /** Required roles that have not reported. */
  roles?: string[];
  /** No member has reported, and the root has given no reason for that. */
  members?: true;
  /** A result is required, and none was submitted. */
  result?: true;
  check?: FailedCheck;
  /** `reviewLast` roles that have not reported on the files as they are. */
  unreviewed?: string[];
  /** With `unreviewed`, what the checks themselves changed. */
  changedByChecks?: Changes;
  /** With `reviewLast`, the first of the serious findings that stand. */
  findings?: string[];
}

export interface Child {
  task: string;
  role: string;
  maker?: string;
}

export interface FailedCheck {
  command: string;
  /** How it ended, as in "exited with 1". */
  ending: string;
  /** The end of what it printed. */
  output: TextRef;
}

/** A follow-up's journal begins with a copy of the earlier run's finding events, as events of its root. */
export type FindingEvent = { task: string; finding: string } &
  /** `words` is the JSON of a `FindingWords`. */
  (
    | {
        type: 'finding.reported';
        role: string;
        model: string;
        place: FindingPlace;
        severity: Severity;
        words: TextRef;
      }
    /** It replaces any earlier verdict. `of` is the finding that a duplicate repeats. */
    | { type: 'finding.settled'; verdict: Verdict; of?: string; reason?: TextRef }
  );

/** Facts that are recorded even if their task or attempt has already ended. */
export type RecordEvent =
  | { type: 'usage.recorded'; task: string; attempt: number; usage: Usage }
  | ({ type: 'violation.recorded' } & Violation)
  | { type: 'work.recorded'; task: string; work: Work }
  /** `host` is the entry of `hosts` that would have allowed the connection. */
  | { type: 'host.refused'; task: string; host: string };

/** What has become of the changes in a writer's private clone. */
export interface Work {
  /** Absent if nothing has changed, or nothing could be saved. */
  saved?: SavedWork;
  /** Present if the clone holds something that is not on the branch. It is then never removed. */
  unsaved?: { path: string; reason: string };
}

/** `from` and `to` are commits in the workspace's repository, and the agents' whole change lies between them. */
export interface SavedWork extends Changes {
  branch: string;
  from: string;
  to: string;
  /** The commit that the branch points at. Absent if that is `to`. */
  tip?: string;
  /** The commit on top of `from` with the work of the task or run that this one continues. Absent if that is its `to`. */
  since?: string;
  /** Files whose change the branch lacks, since it cannot be separated from what was uncommitted at the start. */
  uncarried?: string[];
  /** The roles that may write and have worked in the clone. */
  roles?: string[];
  /** The repository's commit hooks, none of which has run. */
  skippedHooks?: string[];
}

/** Files changed while a read-only task worked at level `copy`. */
export interface Violation extends Changes {
  task: string;
  where: 'clone' | 'workspace';
  /** Tasks that may write and were at work too, so the change may be theirs. */
  writers: string[];
}
