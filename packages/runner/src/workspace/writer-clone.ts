import { stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '@farero/base';
import {
  cloneAccess,
  describeUnsaved,
  readCloneRecord,
  removeCloneRecord,
  unsavedInParked,
  writeCloneRecord,
  type CloneAccess,
  type CloneRecord,
  type CloneSite,
} from '@farero/history';
import {
  admitWork,
  createPrivateClone,
  disarmClone,
  markStart,
  parkClone,
  removeClone,
  removeFolder,
  saveWork,
  stampIgnoredWork,
  storeFilesAsTree,
  topOf,
  unparkClone,
  withLeftovers,
  type Workspace,
} from '@farero/sandbox';
import { asFullDisk, asFullDiskAt, type Home } from '@farero/store';
import type { Plan, SavedWork, Work } from '@farero/workflows';
import { toChanges } from './to-changes.ts';

/** What a clone is made from: the workspace, or another clone. */
export type CloneSource = Pick<CloneRecord, 'workspace' | 'start'>;

/** Runs `--setup`. With `again`, the clone has been set up before and holds an agent's work. */
type SetUp = (clone: Workspace, how: { again: boolean }) => Promise<void>;

interface SaveOptions {
  message: string;
  roles: string[];
  /** What the task or run before this one saved from this clone. */
  earlier?: SavedWork;
  keepsMixed: boolean;
}

/** An empty file beside the clone. What has changed in the clone since this was written is not the person's. */
const MADE = 'made';

/** The latest queued work on each clone folder. When a run comes to a worker, all its tasks ask for one clone at once. */
const queues = new Map<string, Promise<unknown>>();

/** A private clone whose work comes back as a branch. It outlasts attempts and owners. */
export class WriterClone {
  readonly #home: Home;
  readonly #plan: Plan;
  readonly #folder: string;
  readonly #branch: string;
  readonly #options: CloneAccess;

  constructor(home: Home, plan: Plan, site: CloneSite, onWorker = false) {
    this.#home = home;
    this.#plan = plan;
    this.#folder = site.folder;
    this.#branch = site.branch;
    this.#options = cloneAccess(site, plan, onWorker);
  }

  /** Makes the clone, unless it is there. */
  make(source: Workspace): Promise<CloneRecord> {
    return this.#serialize(() => this.#make(source));
  }

  /** Makes the clone, runs `--setup` and unparks it. It skips each step that has been done. */
  open(source: CloneSource, setUp: SetUp): Promise<CloneSource> {
    return this.#serialize(() => this.#open(source, setUp));
  }

  /** Saves the clone's work to its branch. Gives undefined if no agent has worked there, or the clone has been removed. */
  save(options: SaveOptions): Promise<Work | undefined> {
    return this.#serialize(() => this.#save(options));
  }

  /** The ends of a `git diff` in the clone that shows the agents' work so far, and none of the person's uncommitted work. */
  readEnds(): Promise<{ from: string; to: string } | undefined> {
    return this.#serialize(async () => {
      const { workspace, start } = (await readCloneRecord(this.#folder)) ?? {};
      if (workspace === undefined || start === undefined) return undefined;
      return { from: start.commit, to: await storeFilesAsTree(workspace, { ...this.#options, start }) };
    });
  }

  /** Lets agents here, and in the clones made from this one, read a member's saved work. */
  admit({ from, to, since }: SavedWork): Promise<void> {
    return this.#serialize(async () => {
      const { workspace } = (await readCloneRecord(this.#folder)) ?? {};
      // A clone that borrows the repository's objects has them already.
      if (workspace?.gitDirs.length === 0)
        await admitWork(workspace, { starts: [from, since ?? to], end: to }, this.#options);
    });
  }

  /** Sets aside what would make the person's git run an agent's program there, and gives those paths. */
  disarm(): Promise<string[]> {
    return this.#serialize(async () => {
      const { workspace } = (await readCloneRecord(this.#folder)) ?? {};
      if (workspace === undefined || !this.#options.sandboxed) return [];
      const made = await stat(path.join(this.#folder, MADE)).catch(() => undefined);
      const top = topOf(workspace);
      return (await disarmClone(top, this.#plan.workspace, made?.ctimeMs ?? 0)).map((name) =>
        path.join(top, name),
      );
    });
  }

  /** Frees the space of a clone whose `work` is saved, unless it is no longer idle. `open` undoes it. */
  park(work: Work, isIdle: () => boolean): Promise<void> {
    return this.#serialize(async () => {
      const { workspace, start, parked } = (await readCloneRecord(this.#folder)) ?? {};
      if (workspace === undefined || start === undefined || parked || !isIdle()) return;
      await parkClone(workspace, { ...this.#options, start, keepIn: this.#parkedFolder }, (now) =>
        writeCloneRecord(this.#folder, { workspace, start, parked: { ...now, work } }),
      );
    });
  }

  /** Runs `--setup` or `--check` in the clone. Ignored files that the command adds do not count as unsaved work. */
  async runIgnoringLeftovers<Result>(run: () => Promise<Result>): Promise<Result> {
    const record = await readCloneRecord(this.#folder);
    if (record?.start === undefined) return run();
    const { workspace, start } = record;
    // If the files cannot be listed they count as work, and the only cost is that the clone is kept.
    const stamp = (): Promise<Map<string, number> | undefined> =>
      stampIgnoredWork(workspace, { ...this.#options, start }).catch(() => undefined);
    const before = await stamp();
    try {
      return await run();
    } finally {
      const after = await stamp();
      if (before && after)
        await writeCloneRecord(this.#folder, { ...record, start: withLeftovers(start, before, after) });
    }
  }

  #serialize<Result>(work: () => Promise<Result>): Promise<Result> {
    const before = queues.get(this.#folder) ?? Promise.resolve();
    const done: Promise<Result> = before.then(work, work).finally(() => {
      if (queues.get(this.#folder) === done) queues.delete(this.#folder);
    });
    queues.set(this.#folder, done);
    return done;
  }

  async #make(source: Workspace): Promise<CloneRecord> {
    const known = await readCloneRecord(this.#folder);
    if (known) return known;
    // A folder with no record is a clone that was cut short before any agent saw it.
    await this.remove();
    const workspace = await createPrivateClone(source, path.join(this.#folder, 'clone'), {
      sandboxed: this.#options.sandboxed,
      exclude: [this.#home.folder],
    });
    await writeFile(path.join(this.#folder, MADE), '');
    return writeCloneRecord(this.#folder, { workspace });
  }

  async #open(source: CloneSource, setUp: SetUp): Promise<CloneSource> {
    const { workspace, start, parked } = await this.#make(source.workspace);
    if (start === undefined) {
      await setUp(workspace, { again: false });
      const marked = await markStart(workspace, { ...this.#options, source: source.start });
      return writeCloneRecord(this.#folder, { workspace, start: marked });
    }
    if (parked === undefined) return { workspace, start };

    const options = { ...this.#options, start, parked, keepIn: this.#parkedFolder };
    const again = (): Promise<void> => this.runIgnoringLeftovers(() => setUp(workspace, { again: true }));
    await unparkClone(workspace, options, this.#plan.setup === undefined ? undefined : again);
    const record = await writeCloneRecord(this.#folder, {
      workspace,
      start: (await readCloneRecord(this.#folder))?.start,
    });
    await removeFolder(this.#parkedFolder);
    return record;
  }

  async #save({ roles, ...rest }: SaveOptions): Promise<Work | undefined> {
    const { workspace, start, parked } = (await readCloneRecord(this.#folder)) ?? {};
    if (workspace === undefined || start === undefined) return undefined;
    if (parked)
      return { ...parked.work, unsaved: describeUnsaved(workspace, unsavedInParked(workspace, parked)) };
    try {
      const options = { ...this.#options, ...rest, start, branch: this.#branch };
      const { saved, unsaved } = await saveWork(workspace, options);
      const uncarried = saved?.uncarried && toChanges(saved.uncarried).files;
      return {
        saved: saved && { ...saved, ...toChanges(saved.files), uncarried, roles },
        unsaved: describeUnsaved(workspace, unsaved),
      };
    } catch (error) {
      if (asFullDisk(this.#home, error)) throw error;
      const reason = messageOf(asFullDiskAt(this.#plan.workspace.path, error) ?? error);
      return { unsaved: { path: topOf(workspace), reason } };
    }
  }

  async remove(): Promise<void> {
    // The record goes first: a half-removed clone must never be saved over the branch.
    await removeCloneRecord(this.#folder);
    await removeClone(this.#folder);
  }

  get #parkedFolder(): string {
    return path.join(this.#folder, 'parked');
  }
}
