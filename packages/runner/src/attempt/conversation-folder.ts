import { existsSync } from 'node:fs';
import path from 'node:path';
import { removeClone } from '@farero/sandbox';
import { runFolder } from '@farero/store';
import { ROOT_TASK } from '@farero/workflows';
import type { HostPort } from '../host/host-port.ts';

type Port = Pick<HostPort, 'engine' | 'run'>;

/** What a read-only role at level `copy` has in its conversation's folder, for as long as its process lives. */
export const COPY_FOLDERS = { clone: 'clone', snapshots: 'snapshots' };

/** A follow-up's root goes on in the folder of the first run. */
export function conversationFolder({ engine, run }: Port, task: string, conversation: string): string {
  const began = task === ROOT_TASK ? (run.plan.continues?.origin ?? run.id) : run.id;
  return path.join(runFolder(engine.home, began), conversation);
}

/** An owner that died leaves these, and a task that has no later attempt never removes them. */
export async function removeLeftCopies(host: Port): Promise<void> {
  for (const { id, conversation } of host.run.tasks.all()) {
    const folder = conversationFolder(host, id, conversation);
    const copies = Object.values(COPY_FOLDERS).map((name) => path.join(folder, name));
    await Promise.all(copies.filter((copy) => existsSync(copy)).map(removeClone));
  }
}
