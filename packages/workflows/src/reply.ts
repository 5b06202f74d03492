import type { ErrorCode } from '@farero/base';

/** What the sender of an input is told. */
export interface Reply {
  task?: string;
  question?: string;
  finding?: string;
  granted?: true;
  refusal?: { code: ErrorCode; message: string };
}

/** `message` says what would be accepted. */
export function refuse(code: ErrorCode, message: string): Reply {
  return { refusal: { code, message } };
}
