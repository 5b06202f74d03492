/** One thing that happened in a conversation. Streamed chunks are already joined. */
export type TranscriptEntry =
  /** `instructions` come from the engine, and a `warning` from the engine or the agent's program. */
  | { type: 'instructions' | 'warning' | 'prompt' | 'message' | 'thought' | 'stderr'; text: string }
  /** Recorded once, when the call or its turn ends. `input` and `output` are cut to a few thousand characters. */
  | { type: 'tool'; title: string; kind: string; status: string; input?: string; output?: string }
  | { type: 'permission'; title: string; kind: string; granted: boolean };
