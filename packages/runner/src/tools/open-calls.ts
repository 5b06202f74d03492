/** The tool calls of one attempt that have not been answered yet. */
export class OpenCalls {
  readonly #calls = new Map<AbortController, string | number>();

  /** `work` gets a signal that aborts once nobody waits for its result. */
  async track<T>(id: string | number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    this.#calls.set(controller, id);
    try {
      return await work(controller.signal);
    } finally {
      this.#calls.delete(controller);
    }
  }

  /** A client that gives up on a call says so in another request, and leaves the first one open. */
  cancel(id: string | number | undefined): void {
    for (const [controller, other] of this.#calls) if (other === id) controller.abort();
  }

  cancelAll(): void {
    for (const controller of this.#calls.keys()) controller.abort();
  }
}
