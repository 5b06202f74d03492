import { setTimeout } from 'node:timers/promises';
import { FareroError, setAwakeTimeout } from '@farero/base';
import { POLL_MS, requireRun, showRun, type RunView } from '@farero/history';
import {
  hasOwner,
  isMirror,
  leaveRequest,
  readReply,
  TaskRows,
  withdrawRequest,
  type Request,
} from '@farero/store';
import type { Reply } from '@farero/workflows';
import type { DriveOptions } from '../api/options.ts';
import { maskerOfSettings } from '../driving/known-secrets.ts';
import type { Engine } from '../engine.ts';
import { refusalOf } from './refusal.ts';
import { steerRemote } from './remote.ts';
import { takeOver } from './take-over.ts';
import { waitForRun } from './wait.ts';

/** An owner looks for requests many times a second, so one that takes this long is stopped or stuck. */
const REPLY_TIMEOUT_MS = 15_000;
/** To end its agents and save their work. */
const STOP_TIMEOUT_MS = 120_000;
const WAKE_OWNER = 'If that process is stopped, as by Ctrl-Z, bring it back with fg or kill it.';

export async function answerQuestion(
  engine: Engine,
  id: string,
  question: string,
  text: string,
  options: DriveOptions,
): Promise<RunView> {
  const questions = new TaskRows(engine.database, id).questions();
  const asked = questions.find((candidate) => candidate.id === question);
  const open = questions
    .filter((candidate) => candidate.answer === undefined)
    .map((candidate) => candidate.id);
  if (asked === undefined) {
    throw new FareroError('usage', 'unknown-question', `Run ${id} has no question ${question}.`, {
      hint: `Open questions: ${open.join(', ') || 'none'}.`,
    });
  }
  if (asked.answer !== undefined) {
    throw new FareroError('refused', 'question-not-open', `${question} has been answered already.`, {
      hint: `Add to it with: farero runs send ${id} TEXT`,
    });
  }
  return steer(engine, id, { type: 'answer', question, text: await toStore(engine, text) }, options);
}

export async function sendMessage(engine: Engine, id: string, text: string): Promise<RunView> {
  return steer(engine, id, { type: 'send', text: await toStore(engine, text) });
}

export async function stopRun(engine: Engine, id: string, type: 'pause' | 'cancel'): Promise<RunView> {
  if (type === 'cancel' && requireRun(engine, id).status === 'cancelled') return showRun(engine, id);
  await steer(engine, id, { type });
  if (isMirror(engine.database, id) || (await waitForOwner(engine, id, STOP_TIMEOUT_MS)))
    return waitForRun(engine, id);
  throw new FareroError(
    'unavailable',
    'owner-not-responding',
    `The process that owns run ${id} took the request, and has not stopped after ${STOP_TIMEOUT_MS / 1000} seconds.`,
    {
      hint: `${WAKE_OWNER} Or wait on with: farero runs wait ${id}`,
    },
  );
}

/** Has the run's owner take the request, and becomes that owner if there is none. */
async function steer(
  engine: Engine,
  id: string,
  request: Request,
  options: DriveOptions = {},
): Promise<RunView> {
  for (;;) {
    const { endedAt, status } = requireRun(engine, id);
    if (endedAt !== undefined)
      throw refusalOf(id, { code: 'run-ended', message: `Run ${id} is over: ${status}.` });
    if (isMirror(engine.database, id)) return steerRemote(engine, id, request, options);

    if (!hasOwner(engine.home, id)) {
      // It waits in the store for whoever resumes the run.
      if (request.type === 'send') {
        leaveRequest(engine.database, id, request);
        return showRun(engine, id);
      }
      if (request.type === 'pause' && status === 'paused') return showRun(engine, id);
      const view = await takeOver(engine, id, { ...options, request });
      if (view !== undefined) return view;
    }
    const reply = await askOwner(engine, id, request);
    if (reply?.refusal) throw refusalOf(id, reply.refusal);
    if (reply) return showRun(engine, id);
  }
}

/** Undefined if the owner left without taking the request. */
async function askOwner(engine: Engine, id: string, request: Request): Promise<Reply | undefined> {
  const { database } = engine;
  const number = leaveRequest(database, id, request);
  const isInTime = await waitForOwner(
    engine,
    id,
    REPLY_TIMEOUT_MS,
    () => readReply(database, number) !== undefined,
  );
  // A cancel stays, so that an owner which wakes up spends no more. Any other would be doubled by a second try.
  const isKept = !isInTime && request.type === 'cancel';
  const reply = database.write(() => {
    const given = readReply(database, number);
    if (given !== undefined || !isKept) withdrawRequest(database, number);
    return given;
  });
  if (isInTime || reply !== undefined) return reply;
  const outcome = isKept ? 'The run is cancelled as soon as it goes on.' : 'The request was withdrawn.';
  throw new FareroError(
    'unavailable',
    'owner-not-responding',
    `The process that owns run ${id} did not answer within ${REPLY_TIMEOUT_MS / 1000} seconds. ${outcome}`,
    {
      hint: `${WAKE_OWNER} Then try again.`,
    },
  );
}

/** Whether the owner left, or `isDone` came true, within the limit. */
async function waitForOwner(
  { home }: Engine,
  id: string,
  limitMs: number,
  isDone = (): boolean => false,
): Promise<boolean> {
  const late = new AbortController();
  const cancelTimeout = setAwakeTimeout(() => late.abort(), limitMs);
  try {
    while (!late.signal.aborted && !isDone() && hasOwner(home, id)) await setTimeout(POLL_MS);
    return !late.signal.aborted;
  } finally {
    cancelTimeout();
  }
}

/** A person's text as it may be stored. */
async function toStore(engine: Engine, text: string): Promise<string> {
  if (text.trim() !== '') return (await maskerOfSettings(engine)).mask(text);
  throw new FareroError('usage', 'text-needed', 'The text is empty.', {
    hint: 'Give it in quotes, as the last argument.',
  });
}
