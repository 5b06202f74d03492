import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { AgentError } from '../agent-error.ts';
import { excerpt } from '../excerpt.ts';
import { tryParseJson } from '../try-parse-json.ts';

const envelope = z.looseObject({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.number(), z.null()]).optional(),
  method: z.string().optional(),
});
export type Envelope = z.infer<typeof envelope>;

const PART_OF_MESSAGE = /[{,]\s*"jsonrpc"|\{\s*"method"\s*:\s*"session\//;
const MAX_TERMINAL_CODE_CHARS = 1000;

export interface ParsedLine {
  message: Envelope;
  /** Output that had no newline, and so precedes the message. Empty if there is none, or only terminal codes. */
  stray: string;
}

/** Undefined for a line that holds no message. A broken one fails, since it may be an answer or a part of the report. */
export function parseLine(line: string): ParsedLine | undefined {
  const { before, value } = splitAtLastObject(line);
  const message = envelope.safeParse(value).data;
  const isInvalid = message === undefined && value instanceof Object && 'jsonrpc' in value;
  if (isInvalid || PART_OF_MESSAGE.test(before))
    throw new AgentError({
      kind: 'crashed',
      message: `The agent sent a broken message: ${excerpt(line, 200)}`,
    });
  const isBlank = before.length <= MAX_TERMINAL_CODE_CHARS && stripVTControlCharacters(before).trim() === '';
  return message && { message, stray: isBlank ? '' : before };
}

/** `value` is the JSON object that ends the line, if one does. */
function splitAtLastObject(line: string): { before: string; value: unknown } {
  const whole = line.startsWith('{') ? tryParseJson(line) : undefined;
  if (whole !== undefined) return { before: '', value: whole };
  const start = startOfLastObject(line.trimEnd());
  const value = start === undefined ? undefined : tryParseJson(line.slice(start));
  return { before: value === undefined ? line : line.slice(0, start), value };
}

/** Matches braces from the end, in one pass, since what precedes the object may hold any braces and quotes. */
function startOfLastObject(text: string): number | undefined {
  if (!text.endsWith('}')) return undefined;
  let [depth, isInString] = [0, false];
  for (let index = text.length - 1; index >= 0; index--) {
    const character = text[index];
    // Read backwards, a string ends at its opening quote, which in JSON never follows a backslash.
    if (character === '"') isInString = !isInString || text[index - 1] === '\\';
    else if (isInString) continue;
    else if (character === '}') depth++;
    else if (character === '{' && --depth === 0) return index;
  }
  return undefined;
}
