import { constants, readFileSync, type PathLike, type Stats } from 'node:fs';
import { chmod, copyFile, mkdir, readlink, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { temporaryPath } from '@farero/base';
import type { Git } from '../git/git.ts';
import { hashFile } from '../hash-file.ts';
import type { Entry } from './entries.ts';

/** A checkout's git, and the blobs that hold both sides of its changes. */
export interface CheckoutStore {
  git: Git;
  blobs: Blobs;
}

/** Stores contents by their SHA-256. None is deleted, so whatever a command overwrites can be recovered. */
export class Blobs {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  fileOf(digest: string): string {
    return join(this.#folder, digest);
  }

  read(digest: string): Buffer {
    return readFileSync(this.fileOf(digest));
  }

  add(content: Buffer | string): Promise<string> {
    return this.#store((draft) => writeFile(draft, content));
  }

  addFile(file: PathLike): Promise<string> {
    return this.#store((draft) => copyFile(file, draft, constants.COPYFILE_FICLONE));
  }

  async addEntry(file: PathLike, stats: Stats): Promise<Entry> {
    const { mode } = stats;
    if (stats.isFile()) return { mode, digest: await this.addFile(file) };
    return stats.isSymbolicLink()
      ? { mode, digest: await this.add(await readlink(file, 'buffer')) }
      : { mode };
  }

  /** The copy is what is hashed, since the original may be changing. */
  async #store(write: (draft: string) => Promise<void>): Promise<string> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const draft = temporaryPath(this.fileOf('draft-'));
    try {
      await write(draft);
      await chmod(draft, 0o600);
      const digest = await hashFile(draft);
      await rename(draft, this.fileOf(digest));
      return digest;
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
  }
}
