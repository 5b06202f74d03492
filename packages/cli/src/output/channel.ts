import { codeOf, messageOf, printableJson } from '@farero/base';
import { closeDeadDescriptors } from '../terminal/closed-terminal.ts';
import type { Block, Surface } from './blocks.ts';
import { renderLazily } from './render.ts';
import { withoutWorkflowCommands } from './workflow-commands.ts';

/** Stdout or stderr. Writing never throws: losing the reader must not stop a run. */
class Channel {
  readonly stream: NodeJS.WriteStream;
  #error: unknown;
  #queue = Promise.resolve();

  constructor(stream: NodeJS.WriteStream) {
    this.stream = stream.on('error', (error: Error) => (this.#error ??= error));
    // A terminal that was never given a size reports 0, and nothing could be drawn on it.
    if (stream.isTTY && stream.rows * stream.columns === 0) Object.assign(stream, { columns: 80, rows: 24 });
  }

  get isTerminal(): boolean {
    return this.stream.isTTY && process.env.TERM !== 'dumb';
  }

  get isClosed(): boolean {
    return this.#error !== undefined;
  }

  /** Why output was lost. A reader that has seen enough, as `head` does, is no fault. */
  get fault(): string | undefined {
    return this.isClosed && codeOf(this.#error) !== 'EPIPE' ? messageOf(this.#error) : undefined;
  }

  get surface(): Surface {
    if (!this.isTerminal) return { colors: false, columns: Infinity };
    return { colors: this.stream.hasColors(), columns: this.stream.columns };
  }

  print(blocks: readonly Block[]): Promise<void> {
    if (blocks.length === 0) return this.#queue;
    return this.#send(async () => `${(await renderLazily(blocks, this.surface)).join('\n')}\n`);
  }

  printJson(value: unknown, { indent = false } = {}): Promise<void> {
    return this.#send(() => `${printableJson(value, indent)}\n`);
  }

  /** For help, which holds no text from outside, and exports, whose controls are spelled out already. */
  printOwn(text: string): Promise<void> {
    return this.#send(() => text);
  }

  /** For a patch, which would no longer apply if any character of it were changed. */
  printExactly(text: string): Promise<void> {
    return this.#enqueue(() => text);
  }

  /** Resolves once the operating system has all that was printed. */
  flush(): Promise<void> {
    return this.#queue;
  }

  #send(compose: () => string | Promise<string>): Promise<void> {
    if (process.env.GITHUB_ACTIONS !== 'true') return this.#enqueue(compose);
    return this.#enqueue(async () => withoutWorkflowCommands(await compose()));
  }

  #enqueue(compose: () => string | Promise<string>): Promise<void> {
    this.#queue = this.#queue
      .then(async () => {
        if (!this.isClosed) await this.#write(await compose());
      })
      .catch((error: unknown) => void (this.#error ??= error));
    return this.#queue;
  }

  #write(text: string): Promise<void> {
    return new Promise((resolve, reject) => {
      this.stream.write(text, (error) => (error ? reject(error) : resolve()));
    });
  }
}

process.once('exit', closeDeadDescriptors);

export const stdout = new Channel(process.stdout);
export const stderr = new Channel(process.stderr);
