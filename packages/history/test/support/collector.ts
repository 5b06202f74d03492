import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const values = (attributes) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** An OTLP receiver on loopback. */
export async function openCollector(status = 200) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: await buffer(request) });
    response.writeHead(status).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  /** Of requests in JSON. */
  const spans = () =>
    requests
      .flatMap(({ body }) => JSON.parse(body).resourceSpans)
      .flatMap(({ resource, scopeSpans }) =>
        scopeSpans[0].spans.map((span) => ({
          ...span,
          resource: values(resource.attributes),
          attributes: values(span.attributes),
        })),
      );
  /** Each span as the names from the root down to it. */
  const paths = () => {
    const all = spans();
    const pathOf = ({ name, parentSpanId }) =>
      parentSpanId ? `${pathOf(all.find(({ spanId }) => spanId === parentSpanId))} > ${name}` : name;
    return all.map(pathOf).sort();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, requests, spans, paths };
}
