import { checkHosts, FareroError } from '@farero/base';
import { openQuestions, requireRun, showRun, type RunView } from '@farero/history';
import { checkLimits, maskerOfSettings } from '@farero/planner';
import { requireUnended, type DriveOptions, type ResumeOptions } from '@farero/runner';
import { TaskRows, type Engine, type Request } from '@farero/store';
import type { Context } from '../context.ts';
import { controlOf } from './run-control.ts';

export async function answerQuestion(
  context: Context,
  id: string,
  question: string,
  text: string,
  options: DriveOptions,
): Promise<RunView> {
  const questions = new TaskRows(context.engine.database, id).questions();
  const asked = questions.find((candidate) => candidate.id === question);
  if (asked === undefined) {
    const open = openQuestions(showRun(context.engine, id)).map((candidate) => candidate.id);
    throw new FareroError('usage', 'unknown-question', `Run ${id} has no question ${question}.`, {
      hint: `Open questions: ${open.join(', ') || 'none'}.`,
    });
  }
  if (asked.answer !== undefined) {
    throw new FareroError('refused', 'question-not-open', `${question} has been answered already.`, {
      hint: `Add to it with: farero runs send ${id} TEXT`,
    });
  }
  const answer: Request = { type: 'answer', question, text: await maskedText(context.engine, text) };
  return steer(context, id, answer, options);
}

export async function sendMessage(context: Context, id: string, text: string): Promise<RunView> {
  return steer(context, id, { type: 'send', text: await maskedText(context.engine, text) });
}

export async function stopRun(context: Context, id: string, type: 'pause' | 'cancel'): Promise<RunView> {
  const { engine } = context;
  if (type === 'cancel' && requireRun(engine, id).status === 'cancelled') return showRun(engine, id);
  await steer(context, id, { type }, { onWarning: context.warn });
  return waitForRun(context, id);
}

export async function resumeRun(context: Context, id: string, options: ResumeOptions): Promise<RunView> {
  const limits = checkLimits(options.limits ?? {});
  checkHosts(options.allowHosts);
  // This is no error, so that a script can repeat a resume whose result it did not get.
  if (requireRun(context.engine, id).endedAt !== undefined)
    (options.onWarning ?? context.warn)(
      `Run ${id} had ended already, so nothing was resumed. To go on from it: farero runs continue ${id} TEXT`,
    );
  return controlOf(context, id).resume(id, { ...options, limits });
}

/** Gives the run once it has stopped. */
export async function waitForRun(context: Context, id: string, signal?: AbortSignal): Promise<RunView> {
  await controlOf(context, id).wait(id, signal);
  return showRun(context.engine, id);
}

function steer(context: Context, id: string, request: Request, options: DriveOptions = {}): Promise<RunView> {
  requireUnended(context.engine, id);
  return controlOf(context, id).steer(id, request, options);
}

/** A person's text as it may be stored. */
async function maskedText(engine: Engine, text: string): Promise<string> {
  if (text.trim() !== '') return (await maskerOfSettings(engine)).mask(text);
  throw new FareroError('usage', 'text-needed', 'The text is empty.', {
    hint: 'Give it in quotes, as the last argument.',
  });
}
