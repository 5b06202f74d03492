import { shortName, type StartOptions } from '@farero/sdk';
import { Stopped } from '../outcome.ts';
import { blank, bold, line, paragraph, yellow, type Block } from '../output/blocks.ts';
import { askLine, confirm } from '../terminal/prompt.ts';
import type { Display } from './display.ts';
import type { Signals } from './signals.ts';

/** The callbacks through which a run asks the person at the terminal. */
export function personAt(
  display: Display,
  signals: Signals,
): Pick<StartOptions, 'ask' | 'permit' | 'askText'> {
  const attend = <Answer>(prompt: () => Promise<Answer>): Promise<Answer> =>
    display.lend(prompt).catch((error: unknown) => {
      if (error instanceof Stopped && !signals.signal.aborted) signals.raise(error.signal);
      throw error;
    });
  const until = (moot: AbortSignal): AbortSignal => AbortSignal.any([moot, signals.signal]);

  return {
    askText: (placeholder) =>
      attend(() => {
        const request =
          placeholder === undefined ? 'What is the objective?' : `Fill in the objective: ${placeholder}`;
        return askLine([line(bold(request))], signals.signal);
      }),
    ask: ({ id, role, text }, moot) =>
      attend(() => askLine(notice(`${shortName(role)} asks (${id})`, [text]), until(moot))),
    permit: ({ role, title, kind, paths, input }, moot) =>
      attend(() => {
        const details = [title, ...paths, ...(input === undefined ? [] : [JSON.stringify(input)])];
        return confirm(
          notice(`${shortName(role)} asks for permission (${kind})`, details),
          'Allow it?',
          until(moot),
        );
      }),
  };
}

function notice(title: string, texts: string[]): Block[] {
  return [blank, line(yellow('? '), bold(title)), ...texts.map((text) => paragraph(text, { indent: 2 }))];
}
