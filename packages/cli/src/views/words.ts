import { shellWord } from '@farero/base';
import type { RunStatus, TaskView } from '@farero/sdk';
import { cyan, dim, green, red, yellow, type Text } from '../output/blocks.ts';

type Status = RunStatus | TaskView['status'];

const LOOKS: Record<Status, { mark: string; colour: (text: Text) => Text }> = {
  queued: { mark: '○', colour: dim },
  running: { mark: '●', colour: cyan },
  waiting: { mark: '◌', colour: yellow },
  paused: { mark: '◌', colour: yellow },
  interrupted: { mark: '!', colour: red },
  completed: { mark: '✓', colour: green },
  failed: { mark: '✗', colour: red },
  cancelled: { mark: '-', colour: dim },
};

export const statusWord = (status: Status): Text => LOOKS[status].colour(status);
export const statusMark = (status: Status): Text => LOOKS[status].colour(LOOKS[status].mark);

/** In the local time zone. Year first, which sorts and is never misread. */
export function localTime(time: string | number): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace('T', ' ');
}

/** Arguments as they could be typed again, so that where each one ends stays plain. */
export function commandWords(command: readonly string[]): string {
  return command.map(shellWord).join(' ');
}
