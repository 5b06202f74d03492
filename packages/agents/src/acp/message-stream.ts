import type { Readable, Writable } from 'node:stream';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk/unstable';
import { AgentError } from '../agent-error.ts';
import { EchoFilter } from './echo-filter.ts';
import { parseLine } from './parse-line.ts';
import { readLines } from './read-lines.ts';
import { parseUpdate, type SessionNotification } from './schemas.ts';
import { TrafficCounter } from './traffic-counter.ts';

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
  const echoes = new EchoFilter();
  const skip = (line: string): void => {
    traffic.skipLine();
    listeners.onSkipped(line);
  };

  async function* receive(): AsyncGenerator<AnyMessage, never> {
    for await (const line of readLines(traffic.count(stdout))) {
      if (line.trim() === '') continue;
      const parsed = parseLine(line);
      if (
        parsed === undefined ||
        echoes.isEcho(parsed) ||
        (parsed.message.method === undefined && !awaited.delete(parsed.message.id))
      ) {
        skip(line);
        continue;
      }
      const { message, stray } = parsed;
      if (stray !== '') listeners.onSkipped(stray);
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
      echoes.addSent(line);
      if (!('method' in message)) return void stdin.write(line, () => traffic.closeRequest());
      if ('id' in message) awaited.add(message.id);
      if (message.method === 'session/prompt') traffic.beginTurn();
      stdin.write(line);
    },
  });
  return { readable, writable };
}
