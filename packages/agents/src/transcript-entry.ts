/** One thing that happened in a conversation. Streamed chunks are already joined. */
export type TranscriptEntry =
  /** `instructions` come from the engine, and a `warning` from the engine or the agent's program. */
  | { type: 'instructions' | 'warning' | 'prompt' | 'message' | 'thought' | 'stderr'; text: string }
  /** Given once, when the call or its turn ends. */
  | ToolEntry
  | { type: 'permission'; title: string; kind: string; granted: boolean };

/** `input` and `output` are cut to a few thousand characters. */
export interface ToolEntry {
  type: 'tool';
  title: string;
  kind: string;
  status: string;
  input?: string;
  output?: string;
}
