import { rm } from 'node:fs/promises';
import path from 'node:path';
import { createPrivateClone, type Workspace } from '@farero/sandbox';
import { setupFailure } from '../workspace/task-clones.ts';
import type { AttemptHost } from './attempt-host.ts';
import { COPY_FOLDERS } from './conversation-folder.ts';
import { WriteDetector } from './write-detector.ts';

/** At level `copy`, a read-only role works in this private clone, and any write to it or the original is recorded. */
export class WatchedClone {
  readonly #host: AttemptHost;
  readonly #folder: string;
  readonly #detector: WriteDetector;

  constructor(host: AttemptHost, task: string, conversationFolder: string) {
    this.#host = host;
    this.#folder = path.join(conversationFolder, COPY_FOLDERS.clone);
    this.#detector = new WriteDetector(host, task, path.join(conversationFolder, COPY_FOLDERS.snapshots));
  }

  /** Replaces the clone that an owner which died may have left. */
  async create(original: Workspace): Promise<Workspace> {
    await this.remove();
    try {
      const frozen = await this.#host.sandboxes.frozen();
      const exclude = [this.#host.engine.home.folder];
      return await createPrivateClone(frozen?.copy ?? original, this.#folder, { exclude });
    } catch (error) {
      throw setupFailure(error);
    }
  }

  recordWrites(clone: Workspace, original: Workspace, moment: { beforeTurn: boolean }): Promise<void> {
    return this.#detector.check({ clone, workspace: original }, moment);
  }

  async remove(): Promise<void> {
    await this.#detector.finish();
    // An agent may have left files that cannot be removed. They cost space, and nothing else.
    await rm(this.#folder, { recursive: true, force: true }).catch((error: unknown) => {
      this.#host.log.warn({ err: error }, 'could not remove a private clone');
    });
  }
}
