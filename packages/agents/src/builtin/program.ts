import { fileURLToPath } from 'node:url';

/** The file that a built-in agent runs from. It lies beside the engine's own. */
export function programOf(agent: 'simulate' | 'offline'): string {
  return fileURLToPath(new URL(`./${agent}-agent.js`, import.meta.url));
}
