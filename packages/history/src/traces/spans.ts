import { assertNever, own } from '@farero/base';
import {
  addUsage,
  hasUnknownCost,
  NO_USAGE,
  roleOf,
  type Plan,
  type RunEvent,
  type Usage,
} from '@farero/workflows';

/** A trace span. It holds names, codes and figures, and never what an agent or a person wrote. */
export interface Span {
  kind: 'run' | 'task' | 'attempt';
  /** Unique in the run, and the same in every process. */
  key: string;
  parent?: string;
  name: string;
  start: number;
  end: number;
  attributes: Record<string, string | number | boolean | undefined>;
  events: { name: string; at: number }[];
  usage: Usage;
}

type TaskEvent = Extract<RunEvent, { task: string }>;

/** OpenTelemetry's names for model makers, where they differ from farero's. */
const PROVIDER_NAMES = { google: 'gcp.gemini', xai: 'x_ai', mistral: 'mistral_ai' };

/** Folds a journal into spans, and keeps only those that have not been taken. */
export class SpanBuilder {
  readonly #run: string;
  readonly #plan: Plan;
  readonly #spans = new Map<string, Span>();
  /** The attempts of each task that has not been taken. */
  readonly #attemptsOf = new Map<string, Span[]>();
  #ended: { span: Span; seq: number }[] = [];
  #now = 0;
  /** When the decision before this one was made. */
  #previousAt = 0;

  constructor(run: string, plan: Plan) {
    this.#run = run;
    this.#plan = plan;
  }

  apply(event: RunEvent): void {
    if (event.at !== this.#now) [this.#previousAt, this.#now] = [this.#now, event.at];
    if ('task' in event) this.#applyToTask(event);
    else this.#applyToRun(event);
  }

  /** Removes the spans that have ended, and returns those that ended after event `after`. */
  take(after: number): Span[] {
    const ended = this.#ended;
    this.#ended = [];
    for (const { span } of ended) if (span.kind === 'task') this.#markUnknownCost(span);
    for (const { span } of ended) this.#spans.delete(span.key);
    return ended.filter(({ seq }) => seq > after).map(({ span }) => span);
  }

  /** Called only when the span is taken, since an attempt's last usage may be recorded after its end. */
  #markUnknownCost(task: Span): void {
    const attempts = (this.#attemptsOf.get(task.key) ?? []).map(({ usage, attributes }) => ({
      usage,
      outcome: String(attributes['farero.outcome']),
    }));
    this.#attemptsOf.delete(task.key);
    if (!hasUnknownCost(attempts)) return;
    for (const span of [task, this.#spans.get('run')]) {
      if (span) span.usage = { ...span.usage, partialCost: true };
    }
  }

  #applyToRun(event: Exclude<RunEvent, TaskEvent>): void {
    switch (event.type) {
      case 'run.started':
        this.#openRun();
        return;
      case 'run.waiting':
      case 'run.paused':
      case 'run.resumed':
      case 'run.ending':
        this.#spans.get('run')?.events.push({ name: event.type, at: event.at });
        return;
      case 'run.completed':
      case 'run.failed':
      case 'run.cancelled': {
        const error = event.type === 'run.failed' ? (event.reason?.code ?? '_OTHER') : undefined;
        this.#close('run', event, event.type.slice('run.'.length), error);
        return;
      }
    }
    assertNever(event);
  }

  #applyToTask(event: TaskEvent): void {
    const { task } = event;
    switch (event.type) {
      case 'task.created':
        this.#open('task', task, event.parent ?? 'run', `task ${event.role}`, {
          'gen_ai.agent.name': event.role,
          'farero.task.id': task,
          'farero.role.read_only': roleOf(this.#plan, event.role).readOnly,
          'farero.role.enforcement': roleOf(this.#plan, event.role).enforcement,
        });
        return;
      case 'task.started':
      case 'question.asked':
      case 'question.answered':
      case 'violation.recorded':
        this.#spans.get(task)?.events.push({ name: event.type, at: event.at });
        return;
      case 'task.completed':
      case 'task.failed':
      case 'task.cancelled': {
        const outcome = event.type.slice('task.'.length);
        const error = event.type === 'task.failed' ? event.failure.kind : undefined;
        this.#closeAttempt(event, outcome, error);
        this.#close(task, event, outcome, error);
        return;
      }
      case 'attempt.started':
        this.#openAttempt(event);
        return;
      case 'attempt.connected':
        this.#describe(`${task}/${event.attempt}`, {
          'gen_ai.conversation.id': event.session,
          'gen_ai.response.model': event.confirmedModel ?? undefined,
        });
        return;
      case 'attempt.failed':
        if (event.confirmedModel !== undefined)
          this.#describe(`${task}/${event.attempt}`, { 'gen_ai.response.model': event.confirmedModel });
        this.#closeAttempt(event, 'failed', event.failure.kind);
        return;
      case 'attempt.stopped':
        this.#closeAttempt(event, event.outcome);
        return;
      case 'usage.recorded':
        for (const key of ['run', task, `${task}/${event.attempt}`]) {
          const span = this.#spans.get(key);
          if (span) span.usage = addUsage(span.usage, event.usage);
        }
        return;
      case 'turn.started':
      case 'turn.ended':
      case 'delegation.repeated':
      case 'reports.listed':
      case 'permission.used':
      case 'message.sent':
      case 'report.requested':
      case 'result.submitted':
      case 'finding.reported':
      case 'finding.settled':
      case 'review.started':
      case 'check.started':
      case 'check.ended':
      case 'requirement.missed':
      case 'work.recorded':
      case 'host.refused':
        return;
    }
    assertNever(event);
  }

  #openRun(): void {
    const { workflow, revision, continues } = this.#plan;
    this.#open('run', 'run', undefined, `invoke_workflow ${workflow}`, {
      'gen_ai.operation.name': 'invoke_workflow',
      'gen_ai.workflow.name': workflow,
      'farero.revision': revision ?? undefined,
      'farero.run.continues': continues?.run,
    });
  }

  #openAttempt({ task, attempt, model }: Extract<RunEvent, { type: 'attempt.started' }>): void {
    const role = String(this.#spans.get(task)?.attributes['gen_ai.agent.name']);
    // A simulated model has its real maker, which was never called.
    const maker = this.#plan.simulate ? model.provider : model.maker;
    this.#open('attempt', `${task}/${attempt}`, task, `invoke_agent ${role}`, {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': role,
      'gen_ai.provider.name': own(PROVIDER_NAMES, maker) ?? maker,
      'gen_ai.request.model': model.model,
      'farero.provider': model.provider,
      'farero.task.id': task,
      'farero.attempt.number': attempt,
    });
  }

  #open(
    kind: Span['kind'],
    key: string,
    parent: string | undefined,
    name: string,
    more: Span['attributes'],
  ): void {
    const attributes = { 'farero.run.id': this.#run, ...more };
    const times = { start: this.#now, end: this.#now };
    const span: Span = { kind, key, parent, name, ...times, attributes, events: [], usage: NO_USAGE };
    this.#spans.set(key, span);
    if (kind === 'task') this.#attemptsOf.set(key, []);
    if (kind === 'attempt') this.#attemptsOf.get(parent ?? '')?.push(span);
  }

  #describe(key: string, attributes: Span['attributes']): void {
    Object.assign(this.#spans.get(key)?.attributes ?? {}, attributes);
  }

  #closeAttempt(event: TaskEvent, outcome: string, error?: string): void {
    const last = this.#attemptsOf.get(event.task)?.at(-1);
    if (last && last.attributes['farero.outcome'] === undefined) this.#close(last.key, event, outcome, error);
  }

  #close(key: string, { seq, at }: RunEvent, outcome: string, error?: string): void {
    const span = this.#spans.get(key);
    if (span === undefined) return;
    // An interruption is recorded on resume, perhaps days later, so the span ends at the decision before it.
    span.end = Math.max(span.start, outcome === 'interrupted' ? this.#previousAt : at);
    this.#describe(key, { 'farero.outcome': outcome, 'error.type': error });
    this.#ended.push({ span, seq });
  }
}
