import { FareroError } from '@farero/base';
import type { RunEvent, RunView, StartedRun, StartOptions } from '@farero/sdk';
import { Stopped } from '../outcome.ts';
import { line, yellow } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { canPrompt } from '../terminal/prompt.ts';
import { warning } from '../views/diagnostics.ts';
import { runHeading } from '../views/progress.ts';
import { PlainLines, type Display } from './display.ts';
import { RunProgress } from './run-progress.ts';
import { catchSignals } from './signals.ts';
import { terminalPrompts } from './terminal-prompts.ts';

const BELL = '\x07';

export interface Driven {
  run: StartedRun;
  /** Why the run's review was not posted. */
  postError?: FareroError;
  /** The signal that this process got meanwhile. */
  signal?: NodeJS.Signals;
}

/** Shows a run's progress while `execute` drives it, and lets a person answer it or pause it. */
export async function drive(
  execute: (options: StartOptions) => Promise<StartedRun>,
  before?: Pick<RunView, 'tasks'>,
): Promise<Driven & { owned: boolean }> {
  const progress = new RunProgress(before?.tasks);
  const display: Display = stderr.isTerminal
    ? new (await import('../terminal/live-tree.ts')).LiveTree(progress)
    : new PlainLines(progress);
  const signals = catchSignals();
  const ownership = { owned: false };

  signals.signal.addEventListener('abort', () => {
    if (ownership.owned) display.print([line(yellow('Pausing the run. A second signal exits at once.'))]);
  });
  try {
    const run = await execute({
      signal: signals.signal,
      mayWait: stderr.isTerminal,
      onStart: ({ id, plan }) => {
        ownership.owned = true;
        progress.roles = plan.roles.map(({ selector }) => selector);
        display.print(runHeading(id, plan));
      },
      onEvent: (event) => {
        progress.apply(event);
        display.show(event);
        if (stderr.isTerminal && needsAttention(event)) void stderr.printOwn(BELL);
      },
      onEntry: (task, entry) => progress.noteActivity(task, entry),
      onCall: (task, call, title) => progress.noteCall(task, call, title),
      onWarning: (message) => display.print([warning(message)]),
      ...(canPrompt() ? terminalPrompts(display, signals) : {}),
    });
    return { run, ...ownership, signal: signals.caught() };
  } catch (error) {
    const signal = signals.caught();
    if (error instanceof FareroError && ownership.owned && error.details.run !== undefined)
      return { run: error.details.run as RunView, postError: error, ...ownership, signal };
    throw signal === undefined || ownership.owned ? error : new Stopped(signal);
  } finally {
    await display.close();
  }
}

/** Whether the run has stopped moving, unless the person at the terminal stopped it. */
function needsAttention(event: RunEvent): boolean {
  if (event.type === 'run.paused') return event.reason.code !== 'signal';
  return ['run.waiting', 'run.completed', 'run.failed', 'run.cancelled'].includes(event.type);
}
