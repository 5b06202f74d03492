import { constants } from 'node:os';
import { inspect } from 'node:util';
import { FareroError, messageOf, type Diagnostic, type ErrorCode } from '@farero/base';
import type { RunStatus, RunView } from '@farero/sdk';
import { paragraph, type Block } from './output/blocks.ts';
import { diagnosticLines } from './views/diagnostics.ts';

const EXIT_CODES = {
  completed: 0,
  failed: 1,
  usage: 2,
  invalid: 3,
  refused: 4,
  unavailable: 5,
  pending: 6,
  uncertain: 7,
} as const;

/** What a command came to, for programs and for people. Operations store it, so later releases must read this shape. */
export interface Outcome {
  /** The receipt's own fields. Absent only when the command has streamed its output. */
  fields?: object;
  stdout?: Block[];
  stderr?: Block[];
  /** An error's stack, if it was asked for. */
  trace?: Block[];
  /** Absent when the command did what was asked. */
  problem?: Problem;
}

export interface Problem {
  status: Exclude<keyof typeof EXIT_CODES, 'completed'>;
  /** A run that did not complete gives its reason's code, or else its status. */
  code: ErrorCode | NonNullable<RunView['reason']>['code'] | RunStatus;
  message: string;
  hint: string;
  /** The signal that stopped this process. It decides the exit code. */
  signal?: NodeJS.Signals;
}

/** A signal that came when there was no run to pause. */
export class Stopped extends Error {
  readonly signal: NodeJS.Signals;

  constructor(signal: NodeJS.Signals) {
    super(`Stopped by ${signal}.`);
    this.signal = signal;
  }
}

export function failure(error: unknown): Outcome {
  const trace = process.env.FARERO_DEBUG === '1' ? [paragraph(inspect(error))] : [];
  if (!(error instanceof FareroError)) return { fields: {}, trace, problem: problemOf(error) };
  const { status, code, message, hint, details } = error;
  const diagnostics = (details.diagnostics ?? []) as Diagnostic[];
  const isSaid = diagnostics.length === 1 && diagnostics.every((only) => message.includes(only.message));
  const stderr = isSaid ? [] : diagnosticLines(diagnostics);
  return { fields: details, trace, stderr, problem: { status, code, message, hint } };
}

export function receiptOf({ fields, problem }: Outcome, operation?: string): object {
  const { status = 'completed', code, message, hint } = problem ?? {};
  // Given twice so that they come first, and no field of a result or of an error's details can replace them.
  const head = { ok: !problem, status, operation, ...(problem && { error: { code, message, hint } }) };
  return { ...head, ...fields, ...head };
}

export function exitCodeOf(problem: Problem | undefined): number {
  if (problem?.signal !== undefined) return exitCodeOfSignal(problem.signal);
  return EXIT_CODES[problem?.status ?? 'completed'];
}

export function exitCodeOfSignal(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

function problemOf(error: unknown): Problem {
  const message = messageOf(error);
  if (error instanceof Stopped) {
    const hint = 'Nothing was changed. Give the command again when you are ready.';
    return { status: 'failed', code: 'signal', message, hint, signal: error.signal };
  }
  const hint = 'This may be a fault in farero. Set FARERO_DEBUG=1 to see where it happened.';
  return { status: 'failed', code: 'unexpected', message, hint };
}
