import type { Settings } from './config-options.ts';
import type { Turn } from './turn.ts';

/** What tells one built-in agent from the other. `Memory` is plain JSON. */
export interface BuiltinAgent<Memory> {
  name: string;
  /** What a new session can be set to. */
  settings(): Settings;
  /** Gets what the last finished turn returned, even if that was in another process. */
  takeTurn(turn: Turn, memory: Memory | undefined): Promise<Memory>;
}
