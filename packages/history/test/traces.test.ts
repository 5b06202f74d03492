import { expect, onTestFinished, test, vi } from 'vitest';
import { TraceSender } from '../src/traces/send.ts';
import { traceTarget } from '../src/traces/target.ts';
import { openCollector } from './support/collector.ts';
import { recordRun, START } from './support/recorded-run.ts';

const secondsOf = (span) =>
  [span.startTimeUnixNano, span.endTimeUnixNano].map(
    (time) => (Number(BigInt(time) / 1000000n) - START) / 1000,
  );

/** What one owner does. */
async function send(archive, url, protocol = 'http/json') {
  const sender = new TraceSender(archive, 'r1', { protocol, url }, '1.2.3');
  await sender.send().finally(() => sender.close());
}

test.each([true, false])('a crashed run is one trace (its first owner had sent: %s)', async (hadSent) => {
  const [{ archive, feed, finish }, collector] = [recordRun('PRIVATE'), await openCollector()];
  vi.stubEnv('OTEL_RESOURCE_ATTRIBUTES', 'team=core');
  onTestFinished(() => void vi.unstubAllEnvs());
  if (hadSent) await send(archive, collector.url);
  expect(collector.spans()).toHaveLength(hadSent ? 3 : 0);
  feed({ type: 'resume' }, 3_600_000);
  finish();
  await send(archive, collector.url);
  await send(archive, collector.url);

  const lead = 'invoke_workflow team/work > task team/lead';
  expect(collector.paths()).toEqual([
    'invoke_workflow team/work',
    lead,
    ...Array(2).fill(`${lead} > invoke_agent team/lead`),
    `${lead} > task team/helper`,
    ...Array(2).fill(`${lead} > task team/helper > invoke_agent team/helper`),
  ]);
  const spans = collector.spans();
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(7);

  const [refused, fallback, helper, cut] = spans;
  expect([refused, fallback, helper, cut].map(secondsOf)).toEqual([
    [1, 2],
    [2, 4],
    [1, 4],
    [0, 4],
  ]);
  expect(refused).toMatchObject({
    status: { code: 2 },
    attributes: { 'error.type': 'auth', 'gen_ai.provider.name': 'gcp.gemini' },
    resource: { 'service.name': 'farero', 'service.version': '1.2.3', team: 'core' },
  });
  expect(fallback.attributes).toMatchObject({
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.request.model': 'acme-b',
    'gen_ai.response.model': 'acme-b',
    'gen_ai.conversation.id': 's2',
    'gen_ai.usage.input_tokens': 1200,
    'gen_ai.usage.output_tokens': 34,
  });
  expect(cut.attributes['farero.outcome']).toBe('interrupted');
  expect(spans.at(-1).attributes).toMatchObject({ 'farero.outcome': 'completed', 'farero.usage.cost': 0.25 });
  // The lead gave no figures. The helper's first attempt was only refused.
  expect([spans.at(-1), helper].map((span) => span.attributes['farero.usage.cost_partial'])).toEqual([
    true,
    undefined,
  ]);
  expect(JSON.stringify(spans)).not.toContain('PRIVATE');
});

test('protobuf carries the same ids as JSON', async () => {
  const [json, protobuf] = [await openCollector(), await openCollector()];
  await send(recordRun('Go.').archive, json.url);
  await send(recordRun('Go.').archive, protobuf.url, 'http/protobuf');
  const [{ headers, body }] = protobuf.requests;
  expect(headers['content-type']).toBe('application/x-protobuf');
  expect(json.spans()).toHaveLength(3);
  for (const { traceId, spanId } of json.spans()) {
    // Fields 1 and 2 of a span, each with its length.
    expect(body.toString('hex')).toContain(`0a10${traceId}1208${spanId}`);
  }
});

test('a refusal is reported', async () => {
  const { url } = await openCollector(401);
  await expect(send(recordRun('Go.').archive, url)).rejects.toThrow('Unauthorized');
});

const ON = { OTEL_EXPORTER_OTLP_ENDPOINT: 'https://collector.invalid/base/' };

test.each([
  [{}, undefined],
  [{ OTEL_SERVICE_NAME: 'a', OTEL_EXPORTER_OTLP_ENDPOINT: ' ' }, undefined],
  [{ ...ON, OTEL_SDK_DISABLED: 'TRUE' }, undefined],
  [{ ...ON, OTEL_TRACES_EXPORTER: 'none' }, undefined],
  [{ OTEL_TRACES_EXPORTER: 'console, otlp' }, { protocol: 'http/protobuf' }],
  [ON, { protocol: 'http/protobuf', url: 'https://collector.invalid/base/v1/traces' }],
  [
    {
      ...ON,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc',
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/json',
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'https://traces.invalid/in',
    },
    { protocol: 'http/json', url: 'https://traces.invalid/in' },
  ],
])('%j asks for %j', (env, target) => {
  expect(traceTarget(env)).toEqual(target);
});

test.each([
  ['OTEL_EXPORTER_OTLP_PROTOCOL', 'grpc'],
  ['OTEL_TRACES_EXPORTER', 'zipkin'],
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'collector.invalid:4318'],
])('%s=%s is refused', (name, value) => {
  expect(() => traceTarget({ ...ON, [name]: value })).toThrow(name);
});

test('the sampler variables give the share of runs to trace', () => {
  const targetOf = (OTEL_TRACES_SAMPLER, OTEL_TRACES_SAMPLER_ARG) =>
    traceTarget({ OTEL_TRACES_EXPORTER: 'otlp', OTEL_TRACES_SAMPLER, OTEL_TRACES_SAMPLER_ARG });
  expect([targetOf('always_off'), targetOf('ParentBased_Always_Off'), targetOf('traceidratio', '0')]).toEqual(
    Array(3).fill(undefined),
  );
  expect(targetOf('parentbased_always_on', '0.1')).toEqual({ protocol: 'http/protobuf' });
  expect([targetOf('parentbased_traceidratio', ' 0.25 ').ratio, targetOf('traceidratio', '').ratio]).toEqual([
    0.25, 1,
  ]);
  expect(() => targetOf('xray')).toThrow('OTEL_TRACES_SAMPLER is "xray"');
  for (const ratio of ['10%', '0,5', '2', '-1'])
    expect(() => targetOf('traceidratio', ratio)).toThrow('OTEL_TRACES_SAMPLER_ARG');
});

test.each([
  [0.000001, 0],
  [0.999999, 3],
])('at a ratio of %s, a run sends %s spans', async (ratio, count) => {
  const [{ archive }, collector] = [recordRun('PRIVATE'), await openCollector()];
  const sender = new TraceSender(
    archive,
    'r1',
    { protocol: 'http/json', url: collector.url, ratio },
    '1.2.3',
  );
  await sender.send().finally(() => sender.close());
  expect(collector.spans()).toHaveLength(count);
});
