import { hash } from 'node:crypto';
import { SpanKind, SpanStatusCode, TraceFlags, type SpanContext } from '@opentelemetry/api';
import { millisToHrTime } from '@opentelemetry/core';
import type { ReadableSpan } from '@opentelemetry/sdk-trace';
import type { Span } from './spans.ts';

export interface Origin extends Pick<ReadableSpan, 'resource' | 'instrumentationScope'> {
  /** A globally unique name for the run. All ids derive from it, so each owner computes the same ones. */
  seed: string;
}

export function traceIdOf(seed: string): string {
  return hash('sha256', seed).slice(0, 32);
}

/** OpenTelemetry's tracer cannot make these spans: it chooses random ids, and a span may have begun in another process. */
export function readableSpan(span: Span, { seed, ...origin }: Origin): ReadableSpan {
  const { kind, key, parent, name, start, end, usage } = span;
  const contextOf = (spanKey: string): SpanContext => ({
    traceId: traceIdOf(seed),
    spanId: hash('sha256', `${seed}/${spanKey}`).slice(0, 16),
    traceFlags: TraceFlags.SAMPLED,
  });
  // Backends add up the GenAI figures over a trace, so only attempts have them.
  const prefix = kind === 'attempt' ? 'gen_ai' : 'farero';
  const attributes: Span['attributes'] = {
    ...span.attributes,
    [`${prefix}.usage.input_tokens`]: usage.inputTokens ?? undefined,
    [`${prefix}.usage.output_tokens`]: usage.outputTokens ?? undefined,
    ...(usage.cost !== null && {
      'farero.usage.cost': usage.cost,
      'farero.usage.cost_source': usage.costSource,
      'farero.usage.assumed_cost': usage.assumedCost,
      'farero.usage.cost_partial': usage.partialCost,
    }),
  };
  return {
    ...origin,
    name,
    kind: kind === 'attempt' ? SpanKind.CLIENT : SpanKind.INTERNAL,
    spanContext: () => contextOf(key),
    parentSpanContext: parent === undefined ? undefined : contextOf(parent),
    startTime: millisToHrTime(start),
    endTime: millisToHrTime(end),
    duration: millisToHrTime(end - start),
    status: { code: attributes['error.type'] === undefined ? SpanStatusCode.UNSET : SpanStatusCode.ERROR },
    attributes: Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)),
    events: span.events.map((event) => ({ name: event.name, time: millisToHrTime(event.at) })),
    links: [],
    ended: true,
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}
