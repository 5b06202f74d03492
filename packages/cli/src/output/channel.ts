import { codeOf } from '@farero/base';
import type { Block } from './blocks.ts';
import { printableJson } from './printable.ts';
import type { Surface } from './render.ts';

/** Stdout or stderr. Writing never throws: losing the reader must not stop a run. */
export class Channel {
  readonly stream: NodeJS.WriteStream;
  #error?: Error;
  #queue = Promise.resolve();

  constructor(stream: NodeJS.WriteStream) {
    this.stream = stream.on('error', (error: Error) => (this.#error ??= error));
  }

  get isTerminal(): boolean {
    return this.stream.isTTY && process.env.TERM !== 'dumb';
  }

  get isClosed(): boolean {
    return this.#error !== undefined;
  }

  /** Why output was lost. A reader that has seen enough, as `head` does, is no fault. */
  get fault(): Error | undefined {
    return codeOf(this.#error) === 'EPIPE' ? undefined : this.#error;
  }

  get surface(): Surface {
    if (!this.isTerminal) return { colors: false, columns: Infinity };
    // A terminal that was never given a size reports 0.
    return { colors: this.stream.hasColors(), columns: this.stream.columns || 80 };
  }

  print(blocks: readonly Block[]): Promise<void> {
    if (blocks.length === 0) return this.#queue;
    return this.#send(async () => {
      // Measuring text is slow to load, and receipts and help have no need of it.
      const { render } = await import('./render.ts');
      return render(blocks, this.surface).join('\n') + '\n';
    });
  }

  printJson(value: unknown, { indent = false } = {}): Promise<void> {
    return this.#send(() => `${printableJson(value, indent)}\n`);
  }

  /** For help alone, which holds no text from outside. */
  printOwn(text: string): Promise<void> {
    return this.#send(() => text);
  }

  /** Resolves once the operating system has all that was printed. */
  flush(): Promise<void> {
    return this.#queue;
  }

  #send(compose: () => string | Promise<string>): Promise<void> {
    this.#queue = this.#queue.then(async () => {
      if (this.isClosed) return;
      const text = await compose();
      const error = await new Promise<Error | null | undefined>((resolve) =>
        this.stream.write(text, resolve),
      );
      this.#error ??= error ?? undefined;
    });
    return this.#queue;
  }
}

export const stdout = new Channel(process.stdout);
export const stderr = new Channel(process.stderr);
