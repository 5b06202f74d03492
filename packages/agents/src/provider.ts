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
  /** Hosts and folders that the sandbox allows this agent in any role. */
  hosts?: string[];
  writable?: string[];
  /** A folder for Node's compile cache, which no other command shares. */
  compileCache?: string;
  models?: { id: string; sameAs?: string }[];
  /** Whether the tokens in a prompt's response cover that turn (the default) or the whole session. */
  tokenTotals?: 'turn' | 'session';
  /** It follows a script, so it ends a turn only on purpose, and one more prompt would take it to its next step. */
  isScripted?: true;
}
