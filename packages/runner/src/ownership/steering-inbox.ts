import { addAbortListener } from 'node:events';
import { POLL_MS } from '@farero/history';
import { hashText, readOpenRequests, saveReply, type Request, type Text } from '@farero/store';
import type { Decision, Input, Reason, Steering } from '@farero/workflows';
import { isApproval } from '../attempt/permissions.ts';
import { repeatUntil } from '../host/clock.ts';
import type { DriveOptions } from '../host/drive-options.ts';
import type { HostPort } from '../host/host-port.ts';

interface Port extends Pick<
  HostPort,
  'run' | 'options' | 'masker' | 'clock' | 'dispatch' | 'nextChange' | 'abandon'
> {
  /** Decides and commits at once. `alongside` runs in the transaction that stores the decision. */
  decideNow(input: Input, texts: Text[], alongside: (decision: Decision) => void): void;
}

/** Passes on a person's answers, messages, pauses and cancels: from this process, or left in the store by another. */
export class SteeringInbox {
  readonly #host: Port;

  constructor(host: Port) {
    this.#host = host;
  }

  listen(until: AbortSignal): void {
    const { signal, ask } = this.#host.options;
    repeatUntil(until, this.#host.clock, POLL_MS, () => this.#takeRequests(until));
    const pause = (): void => this.#host.dispatch({ type: 'pause', reason: pauseReason(signal?.reason) });
    const listener = signal && addAbortListener(signal, pause);
    addAbortListener(until, () => listener?.[Symbol.dispose]());
    if (ask) this.#askEach(ask, until).catch((error: unknown) => this.#host.abandon(error));
    this.#takeRequests(until);
  }

  #takeRequests(until: AbortSignal): void {
    const { database, id } = this.#host.run;
    try {
      for (const { number, request } of readOpenRequests(database, id)) {
        // An owner that is stopping leaves the remaining requests to the next one.
        if (until.aborted) return;
        const [input, texts] = inputOf(request);
        this.#host.decideNow(input, texts, ({ reply }) => saveReply(database, number, reply));
      }
    } catch (error) {
      this.#host.abandon(error);
    }
  }

  /** Asks one question at a time, since they share a terminal. */
  async #askEach(ask: NonNullable<DriveOptions['ask']>, until: AbortSignal): Promise<void> {
    const { run, masker } = this.#host;
    while (!until.aborted) {
      const asker = run.state.tasks.find((task) => task.questions.length > 0);
      const question = asker && run.tasks.questions().find(({ id }) => id === asker.questions[0]);
      if (asker === undefined || question === undefined) {
        await this.#host.nextChange(until);
        continue;
      }
      const withdrawn = new AbortController();
      const closed = this.#whileOpen(question.id, until).then(() => withdrawn.abort());
      try {
        const text = await ask(
          { id: question.id, role: asker.role, text: run.text(question.text) },
          withdrawn.signal,
        );
        this.#host.dispatch(...inputOf({ type: 'answer', question: question.id, text: masker.mask(text) }));
      } catch (error) {
        if (!withdrawn.signal.aborted && !this.#host.options.signal?.aborted) throw error;
      }
      await closed;
    }
  }

  async #whileOpen(question: string, until: AbortSignal): Promise<void> {
    const isOpen = (): boolean =>
      this.#host.run.state.tasks.some((task) => task.questions.includes(question));
    while (isOpen() && !until.aborted) await this.#host.nextChange(until);
  }
}

export function inputOf(request: Request): [Steering, Text[]] {
  if (request.type === 'send' || request.type === 'answer') {
    const text = hashText(request.text);
    const approval = request.type === 'answer' && { approves: isApproval(request.text) };
    return [{ ...request, ...approval, text: text.ref }, [text]];
  }
  if (request.type === 'pause') return [{ type: 'pause', reason: pauseReason(undefined) }, []];
  const reason: Reason = request.continued
    ? { code: 'continued', message: 'The run was ended, to be continued by another.' }
    : { code: 'cancelled', message: 'The run was cancelled on request.' };
  return [{ type: 'cancel', reason }, []];
}

function pauseReason(cause: unknown): Reason {
  return typeof cause === 'string' && /^SIG[A-Z0-9]+$/.test(cause)
    ? { code: 'signal', signal: cause, message: `The run was paused by ${cause}.` }
    : { code: 'requested', message: 'The run was paused on request.' };
}
