/** An agent program that speaks ACP on its standard input and output. */
export interface Provider {
  name: string;
  /** The program, by absolute path, and its arguments. */
  command: string[];
  env?: Record<string, string>;
  /** Variables of the engine's own environment that the agent may see. */
  passEnv?: string[];
}
