import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { FareroError, headOf, messageOf } from '@farero/base';
import type { Engine, Request } from '@farero/store';
import type { Limits, Plan } from '@farero/workflows';

const OWNER = fileURLToPath(new URL('./owner.js', import.meta.url));

/** What a background process is to do with a run. */
export type OwnerJob = { home: string; run: string } & (
  { plan: Plan } | { limits?: Partial<Limits>; allowHosts?: string[]; request?: Request }
);

/** The one answer of the background process. `taken` is false if the run has another owner. `warnings` came before that. */
export type Acknowledgement =
  | { taken: boolean; warnings: string[] }
  | { error: Pick<FareroError, 'status' | 'code' | 'message' | 'hint' | 'details'> };

/** Resolves once a new process, which outlives this one, has taken the run or found it taken. */
export async function detach(
  engine: Engine,
  job: OwnerJob,
  onWarning?: (text: string) => void,
): Promise<boolean> {
  // The shell exits at once, so the owner is no descendant of this process. Some chats end all of those when they close.
  const child = spawn('/bin/sh', ['-c', '"$0" "$1" &', process.execPath, OWNER], {
    cwd: engine.home.folder,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const stderr = child.stderr && text(child.stderr).catch(() => '');
  try {
    child.send(job, () => undefined);
    const [answer] = (await Promise.race([
      once(child, 'message'),
      once(child, 'disconnect'),
    ])) as Acknowledgement[];
    if (answer === undefined)
      throw new Error(headOf((await stderr)?.trim() ?? '', 2000) || 'It ended without a word.');
    if ('taken' in answer) {
      for (const text of answer.warnings) onWarning?.(text);
      return answer.taken;
    }
    const { status, code, message, hint, details } = answer.error;
    throw new FareroError(status, code, message, { hint, details });
  } catch (error) {
    if (error instanceof FareroError) throw error;
    throw new FareroError(
      'failed',
      'owner-failed',
      `The background process did not start: ${messageOf(error)}`,
      {
        hint: 'Give the command again without --detach.',
      },
    );
  } finally {
    child.stderr?.destroy();
    if (child.connected) child.disconnect();
    child.unref();
  }
}
