import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { tryParseJson } from '../try-parse-json.ts';

const count = z.object({
  freshInput: z.number(),
  cachedRead: z.number(),
  cachedWrite: z.number(),
  output: z.number(),
});

const answerHistory = z.object({
  /** The last answer's figures. */
  last: count,
  /** The session's tokens, if its answers are a running total. */
  asRunningTotal: count,
  /** The average input of the first answer's requests, which is the same however the agent counts. */
  firstContext: z.number().optional(),
  /** Whether a running total has been seen to go on in a new process. Some agents start theirs again from zero. */
  outlivesProcess: z.boolean(),
});

/** What a session's answers have shown so far, kept for its next process. */
export type AnswerHistory = z.infer<typeof answerHistory>;

export function readAnswerHistory(file: string): AnswerHistory | undefined {
  try {
    return answerHistory.safeParse(tryParseJson(readFileSync(file, 'utf8'))).data;
  } catch {
    return undefined;
  }
}

/** With no history, removes the file. */
export function writeAnswerHistory(file: string, history: AnswerHistory | undefined): void {
  try {
    rmSync(file, { force: true });
    if (history === undefined) return;
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify(history));
  } catch {
    // Without the file, the next process may count too many tokens. That is no reason to lose this turn's report.
  }
}
