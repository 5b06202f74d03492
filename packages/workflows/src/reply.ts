/** What the sender of an input is told. */
export interface Reply {
  task?: string;
  question?: string;
  granted?: true;
  refusal?: { code: string; message: string };
}

/** `message` says what would be accepted. */
export function refuse(code: string, message: string): Reply {
  return { refusal: { code, message } };
}
