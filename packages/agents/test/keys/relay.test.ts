import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request as httpRequest } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { listen } from '../../../../tools/testing/listen.ts';
import { SecretHider } from '../../src/keys/hide-secrets.ts';
import { ANTHROPIC_KEY, BEARER, ModelEndpoint } from '../../src/keys/model-endpoint.ts';
import { Secrets } from '../../src/keys/secrets.ts';
import { makeCertificate } from './certificate.ts';

const KEY = 'dummy-real-key';

async function relayTo(
  configured,
  { add = (endpoint) => endpoint.key('KEY', KEY, { ...BEARER, ...ANTHROPIC_KEY }), ...more } = {},
) {
  const [masked, steps, tokens] = [[], [], []];
  const secrets = new Secrets((_, value) => masked.push(value));
  const endpoint = new ModelEndpoint({
    sandboxed: true,
    secrets,
    onExit: (step) => steps.push(step),
    onRelayed: (count) => tokens.push(count),
  });
  const standIn = add(endpoint);
  const { relayUrl: url, hosts } = await endpoint.open({ setting: 'BASE_URL', configured, env: {}, ...more });
  const exit = () => steps.splice(0).forEach((step) => step());
  onTestFinished(exit);
  /** Unlike `fetch`, it sends the path as it is. */
  const begin = (path, options) =>
    httpRequest(url, { path, headers: { 'x-api-key': standIn }, agent: false, ...options });
  const send = async (path, options) => {
    const [response] = await once(begin(path, options).end(), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  return { url, hosts, standIn, masked, tokens, begin, send, exit };
}

const answerOk = (_, response) => response.end('ok');

test('the key takes the place of the stand-in in its own headers, and nowhere else', async () => {
  const vendor = await listen(answerOk);
  const { url, hosts, standIn, masked, send } = await relayTo(`${vendor.url}/v1/?tenant=a`);
  const headers = {
    authorization: `Bearer ${standIn}`,
    'x-api-key': `${standIn}!`,
    'x-request-id': standIn,
    host: 'other.test',
  };
  expect(await send(`/v1/messages?key=${standIn}`, { headers })).toMatchObject({ status: 200, body: 'ok' });
  expect(vendor.requests).toMatchObject([
    {
      url: `/v1/messages?tenant=a&key=${standIn}`,
      headers: { ...headers, authorization: `Bearer ${KEY}`, host: new URL(vendor.url).host },
    },
  ]);
  expect([new URL(url).pathname, hosts, masked]).toEqual(['/v1', [new URL(url).host], [KEY]]);
});

test('a key that is configured as a query parameter takes the place of its stand-in there alone', async () => {
  const vendor = await listen(answerOk);
  const add = (endpoint) => endpoint.parameter('key', KEY);
  const { standIn, masked, send } = await relayTo(vendor.url, { add });
  for (const query of ['', `other=${standIn}`, `key=${standIn}x`, `a-key=${standIn}`])
    expect(await send(`/?${query}`)).toMatchObject({ status: 401 });
  expect(await send(`/models?key=${standIn}&other=${standIn}`)).toMatchObject({ status: 200 });
  expect(vendor.requests).toMatchObject([
    { url: `/models?key=${KEY}&other=${standIn}`, headers: { 'x-api-key': standIn } },
  ]);
  expect(masked).toEqual([KEY]);
});

test('a request without the stand-in, or for another place, goes nowhere', async () => {
  const [vendor, other] = [await listen(answerOk), await listen(answerOk)];
  const { standIn, send } = await relayTo(`${vendor.url}/mine`);
  for (const headers of [{}, { 'x-api-key': KEY }, { authorization: standIn }, { 'x-request-id': standIn }])
    expect(await send('/mine/messages', { headers })).toMatchObject({ status: 401 });
  const paths = ['/', '/mine-too', '/mine/../theirs', '/mine/%2E%2e/theirs', `${other.url}/mine/messages`];
  for (const path of paths) expect(await send(path)).toMatchObject({ status: 403 });
  expect(await send('/mine/messages', { method: 'TRACE' })).toMatchObject({ status: 403 });
  expect([vendor.requests, other.requests]).toEqual([[], []]);
  expect(await send('/mine/messages')).toMatchObject({ status: 200 });
});

test.each([
  [401, KEY, false],
  [401, KEY, true],
  [200, 'sk-dummy/0123456789', false],
])('a key that an answer of %i quotes does not reach the agent (case %#)', async (status, key, isZipped) => {
  const said = `Bad key ${key}, or ${encodeURIComponent(key)}. dummy`;
  const vendor = await listen(({ headers }, response) => {
    const more = isZipped ? { 'content-encoding': 'gzip' } : { 'content-length': said.length };
    response.writeHead(status, `No ${key}`, { 'x-echo': headers['x-api-key'], ...more });
    // One byte at a time, so that the key is split between pieces.
    for (const byte of isZipped ? gzipSync(said) : Buffer.from(said)) response.write(Buffer.of(byte));
    response.end();
  });
  const add = (endpoint) => endpoint.key('KEY', key, ANTHROPIC_KEY);
  const [response] = await once((await relayTo(vendor.url, { add })).begin('/').end(), 'response');
  const stars = (form) => '*'.repeat(form.length);
  expect([response.statusMessage, response.headers['x-echo'], await text(response)]).toEqual([
    `No ${stars(key)}`,
    stars(key),
    `Bad key ${stars(key)}, or ${stars(encodeURIComponent(key))}. dummy`,
  ]);
});

test('a key that is split between two pieces of an answer is hidden', async () => {
  const pieces = [...`a ${KEY} dummy`].map((character) => Buffer.from(character));
  const hidden = Readable.from(pieces).pipe(new SecretHider([KEY], { isSuccess: false }).stream());
  expect(await text(hidden)).toBe(`a ${'*'.repeat(KEY.length)} dummy`);
});

test("a model's answer keeps a word that is also a dummy key", async () => {
  const vendor = await listen((_, response) => response.end('apiKey: "lm-studio"'));
  const add = (endpoint) => endpoint.key('KEY', 'lm-studio', ANTHROPIC_KEY);
  expect((await (await relayTo(vendor.url, { add })).send('/')).body).toBe('apiKey: "lm-studio"');
});

test("a model's answer keeps a value that the agent itself has sent, and hides the others", async () => {
  const [project, key] = ['acme-billing-service-v2', 'sk-dummy-0123456789'];
  const vendor = await listen(async (request, response) => response.end(`${await text(request)} ${key}`));
  const add = (endpoint) => {
    endpoint.header('X-Title', project);
    return endpoint.key('KEY', key, ANTHROPIC_KEY);
  };
  const request = (await relayTo(vendor.url, { add })).begin('/', { method: 'POST' });
  const said = `Edit /src/${project}/app.js`;
  for (const character of said) request.write(character);
  const [response] = await once(request.end(), 'response');
  expect(await text(response)).toBe(`${said} ${'*'.repeat(key.length)}`);
});

test('the login of a base URL is added by the relay, also with no key', async () => {
  const vendor = await listen(answerOk);
  const { url, send } = await relayTo(`${vendor.url.replace('//', '//me:dummy%2Fpass@')}/v1`, {
    add: () => 'none',
  });
  expect([(await send('/v1/models')).status, url.includes('dummy')]).toEqual([401, false]);
  expect((await send(`${new URL(url).pathname}/models`)).status).toBe(200);
  expect(vendor.requests).toMatchObject([
    { url: '/v1/models', headers: { authorization: `Basic ${btoa('me:dummy/pass')}` } },
  ]);
});

const cached = { cached_tokens: 30 };
test.each([
  [
    'Anthropic',
    [
      { message: { usage: { input_tokens: 70, cache_read_input_tokens: 30, output_tokens: 1 } } },
      { delta: {}, usage: { output_tokens: 10 } },
    ],
  ],
  [
    'Responses',
    [
      { response: { usage: null } },
      { response: { usage: { input_tokens: 100, input_tokens_details: cached, output_tokens: 10 } } },
    ],
  ],
  [
    'chat completions',
    { usage: { prompt_tokens: 100, prompt_tokens_details: cached, completion_tokens: 10 } },
  ],
  [
    'Google',
    [
      { usageMetadata: { promptTokenCount: 100 } },
      {
        usageMetadata: {
          promptTokenCount: 100,
          cachedContentTokenCount: 30,
          candidatesTokenCount: 4,
          thoughtsTokenCount: 6,
        },
      },
    ],
  ],
])('the relay reads the tokens of an answer in the format of %s', async (_, answer) => {
  const isStream = Array.isArray(answer);
  const vendor = await listen((_, response) =>
    response
      .writeHead(200, { 'content-type': isStream ? 'text/event-stream' : 'application/json' })
      .end(
        isStream
          ? answer.map((one) => `data: ${JSON.stringify(one)}\r\n\r\n`).join('')
          : JSON.stringify(answer),
      ),
  );
  const { send, tokens } = await relayTo(vendor.url);
  for (const method of ['GET', 'POST']) await send('/', { method });
  await expect.poll(() => tokens).toEqual([{ freshInput: 70, cachedRead: 30, cachedWrite: 0, output: 10 }]);
});

test('a redirect is passed back, not followed', async () => {
  const other = await listen(answerOk);
  const vendor = await listen((_, response) => response.writeHead(307, { location: other.url }).end());
  const { send } = await relayTo(vendor.url);
  expect([await send('/'), other.requests]).toMatchObject([
    { status: 307, headers: { location: other.url } },
    [],
  ]);
});

test('headers and each event arrive at once, and a client that leaves ends the request', async () => {
  let stream;
  const vendor = await listen((_, response) => {
    stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.flushHeaders();
  });
  const [response] = await once((await relayTo(vendor.url)).begin('/').end(), 'response');
  for (const event of ['data: 1\n\n', 'data: 2\n\n']) {
    stream.write(event);
    expect(String(await once(response, 'data'))).toBe(event);
  }
  response.destroy();
  await once(stream, 'close');
});

test('a large body streams both ways, and the relay holds little of it', async () => {
  const vendor = await listen((request, response) => request.pipe(response));
  const request = (await relayTo(vendor.url)).begin('/', { method: 'POST' });
  const [megabyte, total] = [Buffer.alloc(2 ** 20), 200 * 2 ** 20];
  let [sent, received, mostOnTheWay] = [0, 0, 0];
  function* body() {
    for (; sent < total; sent += megabyte.length) {
      mostOnTheWay = Math.max(mostOnTheWay, sent - received);
      yield megabyte;
    }
  }
  const sending = pipeline(Readable.from(body(), { highWaterMark: 1 }), request);
  const [response] = await once(request, 'response');
  for await (const chunk of response) received += chunk.length;
  await sending;
  expect([received, mostOnTheWay < total / 2]).toEqual([total, true]);
});

test('a WebSocket is declined, a server that is down is named, and the relay ends with the agent', async () => {
  const vendor = await listen((request) => request.socket.destroy());
  const { send, standIn, exit } = await relayTo(vendor.url);
  const headers = { 'x-api-key': standIn, connection: 'Upgrade', upgrade: 'websocket' };
  expect([await send('/', { headers }), vendor.requests]).toMatchObject([{ status: 426 }, []]);
  expect(await send('/')).toMatchObject({
    status: 502,
    body: expect.stringContaining(new URL(vendor.url).host),
  });
  exit();
  await expect(send('/')).rejects.toThrow('ECONNREFUSED');
});

test("it goes through the person's proxy, trusts their authority and no other, and shows their certificate", async () => {
  const files = await makeCertificate(emptyFolder(), ['model.test']);
  const [ca, cert, key] = [files.authority, files.cert, files.key].map((file) => readFileSync(file));
  const vendor = createSecureServer({ ca, cert, key, requestCert: true }, (request, response) =>
    response.end(request.headers['x-api-key']),
  );
  const asked = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    asked.push([url, headers['proxy-authorization']]);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    vendor.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const HTTPS_PROXY = `http://me:pw@127.0.0.1:${proxy.address().port}`;
  const send = async (env, client) =>
    (await relayTo('https://model.test', { env: { HTTPS_PROXY, ...env }, client })).send('/');

  for (const name of ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'])
    expect(await send({ [name]: files.authority }, files)).toMatchObject({ status: 200, body: KEY });
  expect(asked[0]).toEqual(['model.test:443', `Basic ${btoa('me:pw')}`]);
  expect(await send({}, files)).toMatchObject({ status: 502, body: expect.stringContaining('certificate') });
  expect(await send({ SSL_CERT_FILE: files.authority })).toMatchObject({ status: 502 });
});

test('a key command runs once, again after a refusal, and says why it failed', async () => {
  const vendor = await listen(({ url, headers }, response) =>
    response.writeHead(url === '/refuse' ? 401 : 200).end(headers['x-api-key'].slice(-1)),
  );
  const script =
    'echo >> runs; n=$(grep -c "" runs); [ $n -lt 3 ] || { echo Locked. >&2; exit 1; }; echo dummy-key-$n';
  const command = {
    name: 'helper',
    command: '/bin/sh',
    args: ['-c', script],
    cwd: emptyFolder(),
    env: { PATH: process.env.PATH },
  };
  const add = (endpoint) => endpoint.keyCommand({ ...command, lifetimeMs: 3_600_000 }, ANTHROPIC_KEY);
  const { send, masked } = await relayTo(vendor.url, { add });
  const bodies = (await Promise.all([send('/'), send('/')])).map(({ body }) => body);
  for (const path of ['/refuse', '/refuse']) bodies.push((await send(path)).body);
  expect(bodies).toEqual(['1', '1', '1', '2']);
  expect(await send('/')).toMatchObject({
    status: 401,
    body: expect.stringContaining('helper did not print one. Locked.'),
  });
  expect(masked).toEqual(['dummy-key-1', 'dummy-key-2']);
});

test('a base URL that is no address is named, and not quoted', async () => {
  await expect(relayTo('me:password@gateway')).rejects.toThrow(
    /^BASE_URL gives no address to send the key to\.$/,
  );
});
