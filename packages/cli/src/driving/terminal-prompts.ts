import { shortName, type StartOptions } from '@farero/sdk';
import { Stopped } from '../outcome.ts';
import { blank, bold, line, paragraph, yellow, type Block } from '../output/blocks.ts';
import { askLine, confirm } from '../terminal/prompt.ts';
import type { Display } from './display.ts';
import type { Signals } from './signals.ts';

/** The callbacks through which a run asks the person at the terminal. */
export function terminalPrompts(
  display: Display,
  signals: Signals,
): Pick<StartOptions, 'ask' | 'permit' | 'askText'> {
  const prompting = <Answer>(prompt: () => Promise<Answer>): Promise<Answer> =>
    display.whilePrompting(prompt).catch((error: unknown) => {
      if (error instanceof Stopped && !signals.signal.aborted) signals.raise(error.signal);
      throw error;
    });
  const until = (withdrawn: AbortSignal): AbortSignal => AbortSignal.any([withdrawn, signals.signal]);

  return {
    askText: (placeholder) =>
      prompting(() => {
        const request =
          placeholder === undefined ? 'What is the objective?' : `Fill in the objective: ${placeholder}`;
        return askLine([line(bold(request))], signals.signal);
      }),
    ask: ({ id, role, text }, withdrawn) =>
      prompting(() => askLine(notice(`${shortName(role)} asks (${id})`, [text]), until(withdrawn))),
    permit: ({ role, title, kind, paths, input }, withdrawn) =>
      prompting(() => {
        const details = [title, ...paths, ...(input === undefined ? [] : [JSON.stringify(input)])];
        return confirm(
          notice(`${shortName(role)} asks for permission (${kind})`, details),
          'Allow it?',
          until(withdrawn),
        );
      }),
  };
}

function notice(title: string, texts: string[]): Block[] {
  return [blank, line(yellow('? '), bold(title)), ...texts.map((text) => paragraph(text, { indent: 2 }))];
}
