import { CUT_MARK } from '@farero/base';
import type { ToolCallUpdate } from '../acp/schemas.ts';
import { excerpt } from '../excerpt.ts';
import type { ToolEntry, TranscriptEntry } from '../transcript-entry.ts';

const MAX_TEXT_CHARS = 4000;
/** For a kind or a status, which ACP defines as one word. */
const MAX_LABEL_CHARS = 100;

/** One tool call, with all its updates merged. */
export interface ToolCall {
  title: string;
  name?: string;
  kind?: string;
  status: string;
  paths: string[];
  /** Whether a location or a part of its content was malformed, so that `paths` may lack a file. */
  hasUnreadEntries: boolean;
  /** Whether it ever showed a diff or a terminal. */
  hasEffects: boolean;
  input?: unknown;
  /** The length of `input` as JSON. */
  inputSize: number;
  output?: string;
  /** The start of the output that came in pieces. */
  streamed: string;
}

export function updateToolCall(call: ToolCall | undefined, update: ToolCallUpdate): ToolCall {
  const content = (update.content ?? []).filter((part) => part !== null);
  const entries = [...(update.locations ?? []), ...(update.content ?? [])];
  const paths = entries.flatMap((entry) => entry?.path ?? []);
  const input = update.rawInput ?? call?.input;
  const output = content.flatMap((part) => part.content?.text ?? []).join('\n') || update.rawOutput;
  return {
    title: update.title ?? call?.title ?? update.name ?? '',
    name: update.name ?? update._meta?.toolName ?? call?.name,
    // A call once announced as a command or an edit does not become harmless by a later `other`.
    kind: update.kind === 'other' ? (call?.kind ?? 'other') : (update.kind ?? call?.kind),
    status: update.status ?? call?.status ?? 'pending',
    paths: [...new Set([...(call?.paths ?? []), ...paths])],
    hasUnreadEntries: (call?.hasUnreadEntries ?? false) || entries.includes(null),
    hasEffects: (call?.hasEffects ?? false) || content.some(({ type }) => type !== 'content'),
    input,
    inputSize: input === call?.input ? (call?.inputSize ?? 0) : JSON.stringify(input).length,
    output: shorten(output) ?? call?.output,
    streamed: append(call?.streamed ?? '', update._meta?.terminal_output_delta?.data ?? ''),
  };
}

function append(text: string, piece: string): string {
  return text.length > MAX_TEXT_CHARS ? text : excerpt(text + piece, MAX_TEXT_CHARS);
}

const PLAN_TOOL = /^(todo_?write|write_todos|update_plan|update_topic|Set \d+ todo\(s\)|Cleared todo list)$/i;

export function isPlanUpdate({ name, title, kind = 'other' }: ToolCall): boolean {
  return kind === 'think' || (kind === 'other' && PLAN_TOOL.test(name ?? title));
}

/** The approximate memory that a call takes, in characters. */
export function sizeOf(call: ToolCall | undefined): number {
  if (call === undefined) return 0;
  const { title, name = '', kind = '', status, paths, inputSize } = call;
  return [title, name, kind, status, ...paths].reduce((size, text) => size + text.length, inputSize);
}

export function toolEntry(call: ToolCall): ToolEntry {
  const { status, input, output, streamed } = call;
  // Until the call ends, its output may stop in the middle of a secret. The mark has the masker look for that.
  const isCut =
    streamed !== '' && !streamed.endsWith(CUT_MARK) && status !== 'completed' && status !== 'failed';
  return {
    type: 'tool',
    ...heading(call),
    status: excerpt(status, MAX_LABEL_CHARS),
    input: shorten(input),
    output: [streamed + (isCut ? CUT_MARK : ''), output].filter(Boolean).join('\n') || undefined,
  };
}

export function permissionEntry(call: ToolCall, granted: boolean): TranscriptEntry {
  return { type: 'permission', ...heading(call), granted };
}

function heading({ title, kind = 'other' }: ToolCall): { title: string; kind: string } {
  return { title: excerpt(title, MAX_TEXT_CHARS), kind: excerpt(kind, MAX_LABEL_CHARS) };
}

function shorten(value: unknown): string | undefined {
  return value === undefined || value === null ? undefined : excerpt(value, MAX_TEXT_CHARS);
}
