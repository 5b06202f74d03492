import { AgentError } from '../agent-error.ts';
import type { SessionConfig } from './session-config.ts';

/** The usual id of the mode in which an agent asks before it edits a file or runs a command. */
const ASKING_MODE = 'default';

/** An agent may start in a mode that approves calls by itself, or has a model do so. The role's access is to decide. */
export async function selectAskingMode(config: SessionConfig): Promise<void> {
  if (!config.choices('mode').includes(ASKING_MODE) || config.current('mode') === ASKING_MODE) return;
  await config.set('mode', ASKING_MODE).catch((error: unknown) => {
    if (!(error instanceof AgentError)) throw error;
    const message = `The agent did not switch to its mode "${ASKING_MODE}". ${error.message}`;
    throw new AgentError({ ...error.failure, message, details: error.details });
  });
}
