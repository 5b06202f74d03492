import { existsSync } from 'node:fs';
import path from 'node:path';
import { removeClone } from '@farero/sandbox';
import { runFolder } from '@farero/store';
import { isWatched, ROOT_TASK } from '@farero/workflows';
import type { HostPort } from '../host/host-port.ts';

type Port = Pick<HostPort, 'engine' | 'run'>;

/** What a read-only role at level `copy` has in its conversation's folder, for as long as its process lives. */
export const COPY_FOLDERS = { clone: 'clone', snapshots: 'snapshots' };

/** The places in a conversation's folder that one attempt uses. */
export interface AttemptPaths {
  /** Each provider has its own, so that a fallback finds no login or setting of the agent before it. */
  home: string;
  state: string;
  tokens: string;
  scratch: string;
  /** Read-only for the agent: if it could put a link here, the next browser would write wherever that leads. */
  browser: string;
  /** Of a simulation. */
  script: string;
}

export function attemptPaths(folder: string, provider: string): AttemptPaths {
  return {
    home: path.join(folder, 'home', provider),
    state: path.join(folder, 'state', provider),
    tokens: path.join(folder, 'tokens', `${provider}.json`),
    scratch: path.join(folder, 'scratch'),
    browser: path.join(folder, 'browser'),
    script: path.join(folder, 'script.json'),
  };
}

/**
 * Agents find their sessions by working folder, so a conversation keeps one folder through all its attempts. A
 * follow-up's root goes on in that of the first run.
 */
export function conversationFolder({ engine, run }: Port, task: string, conversation: string): string {
  const began = task === ROOT_TASK ? (run.plan.continues?.origin ?? run.id) : run.id;
  return path.join(runFolder(engine.home, began), conversation);
}

/** An owner that died leaves these, and a task that has no later attempt never removes them. */
export async function removeLeftCopies(host: Port): Promise<void> {
  if (!host.run.plan.roles.some(isWatched)) return;
  for (const { id, conversation } of host.run.tasks.all()) {
    const folder = conversationFolder(host, id, conversation);
    const copies = Object.values(COPY_FOLDERS).map((name) => path.join(folder, name));
    await Promise.all(copies.filter((copy) => existsSync(copy)).map(removeClone));
  }
}
