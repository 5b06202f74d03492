import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { listen } from '../../../../tools/testing/listen.ts';
import { createMachine } from '../support/farero.ts';
import { askUser, scripted } from '../support/team.ts';

test('a run that a detached process finishes is one trace', async () => {
  const [machine, spans, senders] = [createMachine(), [], []];
  const { url } = await listen(async (request, response) => {
    const [{ resource, scopeSpans }] = (await json(request)).resourceSpans;
    const service = resource.attributes.find(({ key }) => key === 'service.name').value.stringValue;
    senders.push(`${request.url} ${request.headers['x-team']} ${service}`);
    spans.push(...scopeSpans[0].spans);
    response.end();
  });
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-team=core',
    OTEL_SERVICE_NAME: 'reviews',
  };
  await machine.json(scripted(machine, { lead: [...askUser('Go on?'), { say: 'Done.' }] }), { env });
  expect(spans).toHaveLength(1);
  await machine.json(['runs', 'answer', 'last', 'q1', 'Yes', '--detach'], { env });
  await machine.ok(['runs', 'wait', 'last']);

  const nameOf = (id) => spans.find(({ spanId }) => spanId === id)?.name;
  expect(spans.map(({ name, parentSpanId }) => [name, nameOf(parentSpanId)])).toEqual([
    ['invoke_agent team/lead', 'task team/lead'],
    ['invoke_agent team/lead', 'task team/lead'],
    ['task team/lead', 'invoke_workflow team/build'],
    ['invoke_workflow team/build', undefined],
  ]);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect([...new Set(senders)]).toEqual(['/v1/traces core reviews']);
});

test('a collector that never answers costs a warning, and not the run', async () => {
  const [machine, { url }] = [createMachine(), await listen(() => {})];
  // Far beyond the test's own limit, so only farero's patience can end the wait.
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_TIMEOUT: '3600000' };
  const done = await machine.run(scripted(machine, { lead: [{ say: 'Done.' }] }), { env });
  expect(done).toMatchObject({ exitCode: 0, stdout: 'Done.\n' });
  expect(done.stderr).toContain('The trace was not sent in full');
});

test('a bad sampler warns that no trace is sent', async () => {
  const machine = createMachine();
  const env = { OTEL_TRACES_EXPORTER: 'otlp', OTEL_TRACES_SAMPLER: 'xray' };
  const done = await machine.run(scripted(machine, { lead: [{ say: 'Done.' }] }), { env });
  expect([done.exitCode, done.stderr]).toEqual([
    0,
    expect.stringContaining('No trace is sent: OTEL_TRACES_SAMPLER'),
  ]);
});
