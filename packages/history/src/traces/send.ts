import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readEvents, readPlan, runFolder, type Store } from '@farero/store';
import { ROOT_CONTEXT } from '@opentelemetry/api';
import { ExportResultCode, type ExportResult } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { SamplingDecision, TraceIdRatioBasedSampler, type SpanExporter } from '@opentelemetry/sdk-trace';
import { requireRun } from '../find-run.ts';
import { readableSpan, traceIdOf, type Origin } from './readable-span.ts';
import { SpanBuilder } from './spans.ts';
import type { TraceTarget } from './target.ts';

const PAGE_SIZE = 1000;

/** Sends a run's spans as they end. Only for the holder of the run's lock. */
export class TraceSender {
  readonly #store: Store;
  readonly #run: string;
  readonly #spans: SpanBuilder;
  readonly #origin: Origin;
  readonly #exporter: SpanExporter;
  /** Holds the last event whose spans were sent, so that the next owner neither repeats nor skips any. */
  readonly #progressFile: string;
  readonly #alreadySent: number;
  /** Decided by the trace's id, so that each owner of the run decides alike. */
  readonly #isSampled: boolean;
  #read = 0;

  constructor(store: Store, run: string, { protocol, url, ratio = 1 }: TraceTarget, version: string) {
    const row = requireRun(store, run);
    const service = resourceFromAttributes({ 'service.name': 'farero', 'service.version': version });
    this.#store = store;
    this.#run = run;
    this.#spans = new SpanBuilder(run, readPlan(store.database, row));
    this.#origin = {
      seed: `${run}/${row.startedAt}`,
      resource: defaultResource()
        .merge(service)
        .merge(detectResources({ detectors: [envDetector] })),
      instrumentationScope: { name: 'farero', version },
    };
    const { decision } = new TraceIdRatioBasedSampler(ratio).shouldSample(
      ROOT_CONTEXT,
      traceIdOf(this.#origin.seed),
    );
    this.#isSampled = decision === SamplingDecision.RECORD_AND_SAMPLED;
    this.#exporter = new (protocol === 'http/json' ? JsonExporter : ProtobufExporter)({ url });
    this.#progressFile = path.join(runFolder(store.home, run), 'traced');
    this.#alreadySent = existsSync(this.#progressFile) ? Number(readFileSync(this.#progressFile, 'utf8')) : 0;
  }

  /** Sends what has ended since the last call. Once `signal` aborts, it touches the home folder no more. */
  async send(signal?: AbortSignal): Promise<void> {
    while (this.#isSampled && !signal?.aborted) {
      const events = readEvents(this.#store.database, this.#run, this.#read, PAGE_SIZE);
      if (events.length === 0) return;
      for (const event of events) this.#spans.apply(event);
      this.#read += events.length;
      const spans = this.#spans.take(this.#alreadySent).map((span) => readableSpan(span, this.#origin));
      if (spans.length === 0) continue;
      // Progress is saved before sending, since a collector that gave no answer may still have the spans.
      writeFileSync(`${this.#progressFile}.new`, String(this.#read), { mode: 0o600 });
      renameSync(`${this.#progressFile}.new`, this.#progressFile);
      const { code, error } = await new Promise<ExportResult>((done) => this.#exporter.export(spans, done));
      if (code !== ExportResultCode.SUCCESS) throw error ?? new Error('The collector refused them.');
    }
  }

  close(): Promise<void> {
    return this.#exporter.shutdown();
  }
}
