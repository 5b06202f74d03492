import type { Readable, Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import { AgentError } from '../agent-error.ts';
import { excerpt } from '../excerpt.ts';
import { tryParseJson } from '../try-parse-json.ts';
import { readLines } from './read-lines.ts';
import { parseUpdate, type SessionNotification } from './schemas.ts';
import { TrafficCounter } from './traffic-counter.ts';

const envelope = z.looseObject({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.number(), z.null()]).optional(),
  method: z.string().optional(),
});

const MESSAGE_START = /^\{\s*"jsonrpc"/;

export interface StreamListeners {
  onActivity: () => void;
  /** Called in order with the other messages. */
  onUpdate: (notification: SessionNotification) => void;
  /** Gets every notification, including extensions to ACP. */
  onNotification?: (method: string, params: unknown) => void;
}

/**
 * Replaces the SDK's `ndJsonStream`, which buffers without limit. Updates and unexpected responses never reach the SDK,
 * which would print invalid ones to the user's terminal. `onSkipped` gets each line that is passed over, such as a log.
 */
export function messageStream(
  stdin: Writable,
  stdout: Readable,
  listeners: StreamListeners & { onSkipped: (line: string) => void },
): Stream {
  const awaited = new Set<unknown>();
  const traffic = new TrafficCounter();
  const skip = (line: string): void => {
    traffic.skipLine();
    listeners.onSkipped(line);
  };

  async function* receive(): AsyncGenerator<AnyMessage, never> {
    for await (const line of readLines(traffic.count(stdout))) {
      if (line.trim() === '') continue;
      const message = parseLine(line);
      if (message === undefined || (message.method === undefined && !awaited.delete(message.id))) {
        skip(line);
        continue;
      }
      listeners.onActivity();
      if (message.method !== undefined) {
        if (message.id === undefined) listeners.onNotification?.(message.method, message.params);
        else traffic.openRequest(line.length);
      }
      if (message.method !== 'session/update') {
        yield message as AnyMessage;
        continue;
      }
      const notification = parseUpdate(message.params);
      if (notification === 'malformed') skip(line);
      else if (notification !== 'unused') listeners.onUpdate(notification);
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

/** Undefined for a line that is no message. A broken message fails, since it may be an answer or a part of the report. */
function parseLine(line: string): z.infer<typeof envelope> | undefined {
  const start = line.indexOf('{');
  // Terminal codes, such as one that sets the window's title, end with no newline, and so precede a message.
  if (start === -1 || stripVTControlCharacters(line.slice(0, start)).trim() !== '') return undefined;
  const json = line.slice(start);
  const message = envelope.safeParse(tryParseJson(json)).data;
  if (message !== undefined || !MESSAGE_START.test(json)) return message;
  throw new AgentError({
    kind: 'crashed',
    message: `The agent sent a broken message: ${excerpt(json, 200)}`,
  });
}
