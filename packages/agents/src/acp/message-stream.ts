import type { Readable, Writable } from 'node:stream';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import { AgentError } from '../agent-error.ts';
import { excerpt } from '../excerpt.ts';
import { tryParseJson } from '../try-parse-json.ts';
import { readLines } from './read-lines.ts';
import { TrafficCounter } from './traffic-counter.ts';

const envelope = z.looseObject({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.number(), z.null()]).optional(),
  method: z.string().optional(),
});

export interface StreamListeners {
  onActivity: () => void;
  /** Called in order with the other messages. */
  onUpdate: (params: unknown) => void;
  /** Gets every notification, including extensions to ACP. */
  onNotification?: (method: string, params: unknown) => void;
}

/**
 * Replaces the SDK's `ndJsonStream`, which buffers without limit and skips invalid lines. Updates and unexpected
 * responses never reach the SDK, which would print invalid ones to the user's terminal.
 */
export function messageStream(stdin: Writable, stdout: Readable, listeners: StreamListeners): Stream {
  const awaited = new Set<unknown>();
  const traffic = new TrafficCounter();

  async function* receive(): AsyncGenerator<AnyMessage, never> {
    for await (const line of readLines(traffic.count(stdout))) {
      if (line.trim() === '') continue;
      const message = envelope.safeParse(tryParseJson(line)).data;
      if (message === undefined) throw protocolError('a line that is not JSON-RPC', line);
      if (message.method === undefined && !awaited.delete(message.id)) {
        throw protocolError('an answer to no request', line);
      }
      listeners.onActivity();
      if (message.method !== undefined) {
        if (message.id === undefined) listeners.onNotification?.(message.method, message.params);
        else traffic.openRequest(line.length);
      }
      if (message.method === 'session/update') listeners.onUpdate(message.params);
      else yield message as AnyMessage;
    }
    throw new AgentError({ kind: 'crashed', message: 'The agent stopped before it answered.' });
  }

  const messages = receive();
  const readable = new ReadableStream<AnyMessage>(
    {
      async pull(controller): Promise<void> {
        controller.enqueue((await messages.next()).value);
      },
    },
    // With no reading ahead, a response takes effect before the update that follows it.
    { highWaterMark: 0 },
  );

  // Ignored, because the agent's exit explains a broken pipe better.
  stdin.on('error', () => undefined);
  const writable = new WritableStream<AnyMessage>({
    write(message): void {
      const line = `${JSON.stringify(message)}\n`;
      if (!('method' in message)) return void stdin.write(line, () => traffic.closeRequest());
      if ('id' in message) awaited.add(message.id);
      if (message.method === 'session/prompt') traffic.beginTurn();
      stdin.write(line);
    },
  });
  return { readable, writable };
}

function protocolError(what: string, line: string): AgentError {
  return new AgentError({ kind: 'crashed', message: `The agent sent ${what}: ${excerpt(line, 200)}` });
}
