import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf, replaceFile } from '@farero/base';
import { createPrivateClone, markStart, saveWork, type Workspace } from '@farero/sandbox';
import { runFolder, type Home } from '@farero/store';
import type { Plan, Work } from '@farero/workflows';
import { toChanges } from './changes.ts';
import { asFullDisk, asFullDiskAt } from './full-disk.ts';

/** Kept beside the clone, out of its writer's reach. */
interface CloneRecord {
  workspace: Workspace;
  /** The commit that stands for the clone once it was set up. No agent works there before it is known. */
  start?: string;
}

/** By folder. When a run comes to a worker, all its open tasks ask for the same clone at once. */
const lastInLine = new Map<string, Promise<unknown>>();

/** A private clone whose work comes back as a branch. It outlasts attempts and owners. */
export class WriterClone {
  readonly #home: Home;
  readonly #plan: Plan;
  readonly #folder: string;
  readonly #branch: string;

  /** The clone of a `--worktree` run, which its follow-ups share. */
  static ofRun(home: Home, run: string, plan: Plan): WriterClone {
    const origin = plan.continues?.origin ?? run;
    return new WriterClone(home, plan, path.join(runFolder(home, origin), 'worktree'), `farero/${origin}`);
  }

  static ofConversation(home: Home, run: string, plan: Plan, conversation: string): WriterClone {
    const folder = path.join(runFolder(home, run), conversation, 'worktree');
    return new WriterClone(home, plan, folder, `farero/${run}-${conversation}`);
  }

  private constructor(home: Home, plan: Plan, folder: string, branch: string) {
    this.#home = home;
    this.#plan = plan;
    this.#folder = folder;
    this.#branch = branch;
  }

  /** Makes the clone, unless it is there. */
  make(source: Workspace): Promise<CloneRecord> {
    return this.#alone(() => this.#make(source));
  }

  /** Makes the clone and sets it up, as far as that has not been done. */
  open(source: Workspace, setUp: (clone: Workspace) => Promise<void>): Promise<Workspace> {
    return this.#alone(() => this.#open(source, setUp));
  }

  #alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const before = lastInLine.get(this.#folder) ?? Promise.resolve();
    const done: Promise<Result> = before.then(work, work).finally(() => {
      if (lastInLine.get(this.#folder) === done) lastInLine.delete(this.#folder);
    });
    lastInLine.set(this.#folder, done);
    return done;
  }

  async #make(source: Workspace): Promise<CloneRecord> {
    const known = await this.#read();
    if (known) return known;
    // Whatever is here was cut short, before any agent saw it.
    await this.remove();
    const workspace = await createPrivateClone(source, path.join(this.#folder, 'clone'), {
      sandboxed: this.#options.sandboxed,
      exclude: [this.#home.folder],
    });
    return this.#write({ workspace });
  }

  async #open(source: Workspace, setUp: (clone: Workspace) => Promise<void>): Promise<Workspace> {
    const { workspace, start } = await this.#make(source);
    if (start !== undefined) return workspace;
    await setUp(workspace);
    await this.#write({ workspace, start: await markStart(workspace, this.#options) });
    return workspace;
  }

  /** Undefined if no agent has worked there, or the clone has been removed. */
  async save(message: string): Promise<Work | undefined> {
    const { workspace, start } = (await this.#read()) ?? {};
    if (workspace === undefined || start === undefined) return undefined;
    const leave = (reason: string): Work['unsaved'] => ({ path: workspace.root ?? workspace.path, reason });
    try {
      const options = { ...this.#options, start, branch: this.#branch, message };
      const { saved, complete } = await saveWork(workspace, this.#plan.workspace, options);
      return {
        saved: saved && { ...saved, ...toChanges(saved.files) },
        unsaved: complete ? undefined : leave('A stash, another branch or a nested repository has changes.'),
      };
    } catch (error) {
      if (asFullDisk(this.#home, error)) throw error;
      return { unsaved: leave(messageOf(asFullDiskAt(this.#plan.workspace.path, error) ?? error)) };
    }
  }

  async remove(): Promise<void> {
    // The record goes first: a half-removed clone must never be saved over the branch.
    await rm(this.#recordFile, { force: true });
    await rm(this.#folder, { recursive: true, force: true });
  }

  get #options(): { sandboxed: boolean; scratch: string } {
    return {
      sandboxed: this.#plan.roles[0].enforcement === 'os',
      scratch: path.join(this.#folder, 'scratch'),
    };
  }

  get #recordFile(): string {
    return path.join(this.#folder, 'record.json');
  }

  async #read(): Promise<CloneRecord | undefined> {
    try {
      return JSON.parse(await readFile(this.#recordFile, 'utf8')) as CloneRecord;
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  async #write(record: CloneRecord): Promise<CloneRecord> {
    await replaceFile(this.#recordFile, JSON.stringify(record), 0o666);
    return record;
  }
}
