/** An agent program that speaks ACP on its standard input and output. */
export interface Provider {
  name: string;
  /** The name of a known agent. Without it, the program is driven as plain ACP. */
  profile?: string;
  /** The program, by absolute path, and its arguments. */
  command: string[];
  env?: Record<string, string>;
  /** Variables of the engine's own environment that the agent may see. */
  passEnv?: string[];
  /** What the agent needs in any role, at level `os`. */
  hosts?: string[];
  writable?: string[];
  /** The models that the settings list for it, if they do. */
  models?: { id: string; sameAs?: string }[];
  /** What the tokens in an answer to a prompt are the total of. By default, that turn. */
  tokenTotals?: 'turn' | 'session';
}
