import { addAbortListener } from 'node:events';
import { FareroError } from '@farero/base';
import {
  advanceMirror,
  appendToMirror,
  createMirror,
  mirrorStart,
  hashText,
  type Database,
} from '@farero/store';
import type { Client, Payload } from '@temporalio/client';
import { WORKFLOW_ID_PREFIX, type Entry, type RunArguments } from '../protocol.ts';
import { loadSdk } from '../sdk.ts';
import type { Server } from '../server.ts';
import { parsePieces } from '../parse-signal.ts';
import { endClosedRun } from './closed-run.ts';
import { unpackPlan } from './packed-plan.ts';
import { TextAssembler } from './pieces.ts';

type Service = Client['workflowService'];
type HistoryPage = Awaited<ReturnType<Service['getWorkflowExecutionHistory']>>;
type HistoryEvent = NonNullable<NonNullable<HistoryPage['history']>['events']>[number];

const NOT_FOUND = 5;
const CUT_SHORT = [
  'workflowExecutionTerminatedEventAttributes',
  'workflowExecutionCanceledEventAttributes',
  'workflowExecutionFailedEventAttributes',
  'workflowExecutionTimedOutEventAttributes',
] as const;

/** Copies a run's history into the local store. Any number of processes may do so at once. */
export class Mirror {
  /** True once it has read all that the server had at `open`. */
  isCurrent = false;
  isClosed = false;
  lastEntry: Entry | undefined;
  readonly #server: Server;
  readonly #database: Database;
  readonly #run: string;
  readonly #assembler = new TextAssembler();
  #execution: string;
  #page: Uint8Array | undefined;
  #head = { execution: '', length: 0 };

  /** Undefined if the server has no such run. */
  static async open(server: Server, database: Database, run: string): Promise<Mirror | undefined> {
    const described = await server.client.workflow
      .getHandle(WORKFLOW_ID_PREFIX + run)
      .describe()
      .catch((error: unknown) => {
        if (error instanceof loadSdk(server.home, 'client').WorkflowNotFoundError) return undefined;
        throw error;
      });
    if (described === undefined) return undefined;
    const first = described.raw.workflowExecutionInfo?.firstRunId ?? described.runId;
    const mirror = new Mirror(server, database, run, mirrorStart(database, run) ?? first);
    mirror.#head = { execution: described.runId, length: described.historyLength };
    return mirror;
  }

  private constructor(server: Server, database: Database, run: string, execution: string) {
    this.#server = server;
    this.#database = database;
    this.#run = run;
    this.#execution = execution;
  }

  /** Changes whenever the history does. */
  get head(): string {
    return `${this.#head.execution}/${this.#head.length}`;
  }

  hasLeaseEnded(stint: number): boolean {
    return this.isClosed || (this.lastEntry?.stints ?? 0) >= stint;
  }

  async catchUp(): Promise<void> {
    while (!this.isCurrent) await this.read();
  }

  /** Stores the next page and gives its entries. At the end of the history, it waits for more. */
  async read(signal?: AbortSignal): Promise<Entry[]> {
    const { client } = this.#server;
    const execution = { workflowId: WORKFLOW_ID_PREFIX + this.#run, runId: this.#execution };
    const request = {
      namespace: client.options.namespace,
      execution,
      nextPageToken: this.#page,
      waitNewEvent: true,
    };
    const fetch = (): Promise<HistoryPage> => client.workflowService.getWorkflowExecutionHistory(request);
    // The SDK misses an abort that came before the call, and leaves a listener on the signal that it is given.
    // With that listener, a signal from `AbortSignal.any` is never collected.
    signal?.throwIfAborted();
    const call = new AbortController();
    const listener = signal && addAbortListener(signal, () => call.abort());
    const page = await client
      .withAbortSignal(call.signal, fetch)
      .catch((error: unknown) => {
        throw (error as { code?: unknown }).code === NOT_FOUND ? historyGone(this.#run) : error;
      })
      .finally(() => listener?.[Symbol.dispose]());

    const events = page.history?.events ?? [];
    const reached = Number(events.at(-1)?.eventId ?? 0);
    this.isCurrent ||= this.#execution === this.#head.execution && reached >= this.#head.length;
    this.#page = page.nextPageToken;
    const entries = this.#database.write(() => events.flatMap((event) => this.#store(event) ?? []));
    this.lastEntry = entries.at(-1) ?? this.lastEntry;

    const next = events.at(-1)?.workflowExecutionContinuedAsNewEventAttributes?.newExecutionRunId;
    if (next) this.#moveTo(next);
    else if (page.nextPageToken.length === 0) this.isCurrent = this.isClosed = true;
    return entries;
  }

  #store(event: HistoryEvent): Entry | undefined {
    const [database, run] = [this.#database, this.#run];
    const at = 1000 * Number(event.eventTime?.seconds);
    const first = this.#decode<RunArguments>(event.workflowExecutionStartedEventAttributes?.input)?.first;
    if (first && mirrorStart(database, run) === undefined) {
      const plan = unpackPlan(first.plan);
      createMirror(database, run, plan, { execution: this.#execution, startedAt: at });
      appendToMirror(database, run, [], [hashText(plan.objective)]);
    }
    const pieces = parsePieces(this.#decode(event.workflowExecutionSignaledEventAttributes?.input));
    const texts = pieces.flatMap((piece) => this.#assembler.add(piece) ?? []);
    const entry = this.#decode<Entry>(event.markerRecordedEventAttributes?.details?.result);
    if (entry ?? texts.length > 0) appendToMirror(database, run, entry?.events ?? [], texts);
    if (CUT_SHORT.some((kind) => event[kind])) endClosedRun(database, run, at);
    return entry;
  }

  #moveTo(execution: string): void {
    this.#execution = execution;
    this.#page = undefined;
    // Later mirrors start at this execution, unless they would miss part of a text.
    if (this.#assembler.isIdle) advanceMirror(this.#database, this.#run, execution);
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the kind of event says what it holds
  #decode<Value>(holder: { payloads?: Payload[] | null } | null | undefined): Value | undefined {
    const payload = holder?.payloads?.[0];
    return (
      payload && this.#server.client.options.loadedDataConverter.payloadConverter.fromPayload<Value>(payload)
    );
  }
}

export function historyGone(run: string): FareroError {
  return new FareroError(
    'refused',
    'history-gone',
    `The Temporal server does not have the whole history of run ${run}.`,
    {
      hint: "Check TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE. A history lasts only for the namespace's retention period.",
    },
  );
}
