import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { Queue } from '../../../../packages/cli/test/scenarios/support/queue.ts';
import { labNode } from '../../folders.ts';

/**
 * A model server on loopback that a test answers by hand. `wire` speaks one vendor's format:
 *
 * - `read({ url, headers, body })` gives `{ model, effort, system, tools, latest }` for a request of the main
 *   conversation, or undefined for any other. `system` is the text of the instructions, `tools` the names on offer,
 *   and `latest` the text of all that came after the model's last answer.
 * - `aside(request, response)` answers those others.
 * - `answer(request, response, { text } | { tool })` answers with 100 input tokens and 10 output tokens.
 * - `refuse(request, response, fault, headers)` answers with the vendor's error for 401, 429, 400 or 'unknown-model'.
 */
export async function startMockModel(wire) {
  const [waiting, seen, asides, faults] = [new Queue(), [], [], new Map()];
  let reply;
  const handle = async (incoming, response) => {
    const raw = await bodyOf(incoming).catch(() => '');
    const http = {
      url: incoming.url,
      headers: incoming.headers,
      body: raw === '' ? undefined : JSON.parse(raw),
    };
    const read = wire.read(http);
    if (read === undefined) {
      asides.push(http);
      return wire.aside(http, response);
    }

    const request = {
      ...http,
      ...read,
      raw,
      role: /You are the role [\w-]+\/([\w-]+)/.exec(raw)?.[1],
      say: (words) => wire.answer(request, response, { text: words }),
      use: (tool, text?) => wire.answer(request, response, { tool, text }),
      /** Answers with one of those in agents/responses.ts. */
      respond: (send) => send(response, request),
    };
    seen.push(request);
    if (faults.has(request.model)) wire.refuse(request, response, ...faults.get(request.model));
    else if (reply !== undefined) reply(request);
    else waiting.push(request);
  };
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Answers a request that came to another server. */
    handle,
    seen,
    /** The requests that were no part of a main conversation. */
    asides,
    next: (role) => waiting.take((request) => request.role === role),
    /** Answers every request with these words, until it is called with none. */
    replyWith: (words) => (reply = words === undefined ? undefined : (request) => request.say(words)),
    /** Has `answer` answer every request as soon as it comes. */
    answerWith: (answer) => (reply = answer),
    /** Refuses every request for a model, named as it is on the wire. */
    breakModel: (model, fault, headers) => faults.set(model, [fault, headers]),
  };
}

/** Codex compresses what it sends to ChatGPT, in a format that Node 20 lacks. */
async function bodyOf(request) {
  const input = await buffer(request);
  if (request.headers['content-encoding'] !== 'zstd') return input.toString();
  const unpack = 'process.stdin.pipe(zlib.createZstdDecompress()).pipe(process.stdout)';
  return execFileSync(path.join(labNode, 'bin/node'), ['-e', unpack], { input, encoding: 'utf8' });
}

/** Sends server-sent events, each `[name, data]`. The name may be undefined. */
export function sendEvents(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const [name, data] of events) {
    response.write(
      `${name ? `event: ${name}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`,
    );
  }
  response.end();
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}
