import type { RunEvent, RunView, StartOptions } from '@farero/sdk';
import { Stopped } from '../outcome.ts';
import { line, yellow } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { canPrompt } from '../terminal/prompt.ts';
import { warning } from '../views/diagnostics.ts';
import { runHeading } from '../views/progress.ts';
import { Board } from './board.ts';
import { PlainLines, type Display } from './display.ts';
import { personAt } from './person.ts';
import { catchSignals } from './signals.ts';

const BELL = '\x07';

export interface Driven {
  run: RunView;
  /** The signal that this process got meanwhile. */
  signal?: NodeJS.Signals;
}

/** Shows a run's progress while `carry` drives it, and lets a person answer it or pause it. */
export async function drive(
  carry: (options: StartOptions) => Promise<RunView>,
  before?: Pick<RunView, 'tasks'>,
): Promise<Driven & { owned: boolean }> {
  const board = new Board(before?.tasks);
  const display: Display = stderr.isTerminal
    ? new (await import('../terminal/live-tree.ts')).LiveTree(board)
    : new PlainLines(board);
  const signals = catchSignals();
  const progress = { owned: false };

  signals.signal.addEventListener('abort', () => {
    if (progress.owned) display.print([line(yellow('Pausing the run. A second signal exits at once.'))]);
  });
  try {
    const run = await carry({
      signal: signals.signal,
      mayWait: stderr.isTerminal,
      onStart: ({ id, plan }) => {
        progress.owned = true;
        board.roster = plan.roles.map(({ selector }) => selector);
        display.print(runHeading(id, plan));
      },
      onEvent: (event) => {
        board.apply(event);
        display.show(event);
        if (stderr.isTerminal && callsPerson(event)) void stderr.printOwn(BELL);
      },
      onEntry: (task, entry) => board.note(task, entry),
      onWarning: (message) => display.print([warning(message)]),
      ...(canPrompt() ? personAt(display, signals) : {}),
    });
    return { run, ...progress, signal: signals.caught() };
  } catch (error) {
    const signal = signals.caught();
    throw signal === undefined || progress.owned ? error : new Stopped(signal);
  } finally {
    await display.close();
  }
}

/** Whether the run has stopped moving, unless the person at the terminal stopped it. */
function callsPerson(event: RunEvent): boolean {
  if (event.type === 'run.paused') return event.reason.code !== 'signal';
  return ['run.waiting', 'run.completed', 'run.failed', 'run.cancelled'].includes(event.type);
}
