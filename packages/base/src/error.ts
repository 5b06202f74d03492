import type { ErrorCode } from './error-code.ts';

/** How a command ended when it did not do what was asked. Each has its own exit code. */
export type FailureStatus = 'failed' | 'usage' | 'invalid' | 'refused' | 'unavailable' | 'uncertain';

export interface FareroErrorOptions {
  /** The next step, as a person would take it. */
  hint: string;
  /** Further receipt fields, such as a package's diagnostics. */
  details?: Record<string, unknown>;
  cause?: unknown;
}

/** An expected failure: it is shown with its hint and without a stack trace. */
export class FareroError extends Error {
  override readonly name = 'FareroError';
  readonly status: FailureStatus;
  readonly code: ErrorCode;
  readonly hint: string;
  readonly details: Record<string, unknown>;

  constructor(status: FailureStatus, code: ErrorCode, message: string, options: FareroErrorOptions) {
    super(message, { cause: options.cause });
    this.status = status;
    this.code = code;
    this.hint = options.hint;
    this.details = options.details ?? {};
  }
}

/** Whether `error` is a `FareroError` with one of these codes. */
export function hasCode(error: unknown, ...codes: ErrorCode[]): error is FareroError {
  return error instanceof FareroError && codes.includes(error.code);
}

export function isRefusal(error: unknown): error is FareroError {
  return error instanceof FareroError && error.status === 'refused';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node and SQLite put on their errors, such as `ENOENT`. For our own errors, use `hasCode`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
