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
  createPrivateClone,
  markStart,
  parkClone,
  removeFolder,
  saveWork,
  stampIgnoredWork,
  topOf,
  unparkClone,
  withLeftovers,
  type Workspace,
} from '@farero/sandbox';
import { asFullDisk, asFullDiskAt, type Home } from '@farero/store';
import type { Plan, SavedWork, Work } from '@farero/workflows';
import { toChanges } from './changes.ts';

/** What a clone is made from: the workspace, or another clone. */
export type CloneSource = Pick<CloneRecord, 'workspace' | 'start'>;

/** Runs `--setup`. With `again`, the clone has been set up before and holds an agent's work. */
type SetUp = (clone: Workspace, how: { again: boolean }) => Promise<void>;

interface Saving {
  message: string;
  roles: string[];
  /** What the task or run before this one saved from this clone. */
  earlier?: SavedWork;
  keepsMixed: boolean;
}

/** By folder. When a run comes to a worker, all its open tasks ask for the same clone at once. */
const lastInLine = new Map<string, Promise<unknown>>();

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
    return this.#alone(() => this.#make(source));
  }

  /** Makes the clone, sets it up and brings its files back, as far as that has not been done. */
  open(source: CloneSource, setUp: SetUp): Promise<CloneSource> {
    return this.#alone(() => this.#open(source, setUp));
  }

  /** Undefined if no agent has worked there, or the clone has been removed. */
  save(saving: Saving): Promise<Work | undefined> {
    return this.#alone(() => this.#save(saving));
  }

  /** Frees the space of a clone whose `work` is saved, unless it is no longer idle. `open` undoes it. */
  park(work: Work, isIdle: () => boolean): Promise<void> {
    return this.#alone(async () => {
      const { workspace, start, parked } = (await readCloneRecord(this.#folder)) ?? {};
      if (workspace === undefined || start === undefined || parked || !isIdle()) return;
      await parkClone(workspace, { ...this.#options, start, keepIn: this.#parkedFolder }, (now) =>
        writeCloneRecord(this.#folder, { workspace, start, parked: { ...now, work } }),
      );
    });
  }

  /** Runs a command of the person's in the clone. The ignored files that it adds are nobody's work. */
  async disregard<Result>(run: () => Promise<Result>): Promise<Result> {
    const record = await readCloneRecord(this.#folder);
    if (record?.start === undefined) return run();
    const { workspace, start } = record;
    // If they cannot be listed, they count as work, which only keeps the clone.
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

  #alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const before = lastInLine.get(this.#folder) ?? Promise.resolve();
    const done: Promise<Result> = before.then(work, work).finally(() => {
      if (lastInLine.get(this.#folder) === done) lastInLine.delete(this.#folder);
    });
    lastInLine.set(this.#folder, done);
    return done;
  }

  async #make(source: Workspace): Promise<CloneRecord> {
    const known = await readCloneRecord(this.#folder);
    if (known) return known;
    // Whatever is here was cut short, before any agent saw it.
    await this.remove();
    const workspace = await createPrivateClone(source, path.join(this.#folder, 'clone'), {
      sandboxed: this.#options.sandboxed,
      exclude: [this.#home.folder],
    });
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
    const again = (): Promise<void> => this.disregard(() => setUp(workspace, { again: true }));
    await unparkClone(workspace, options, this.#plan.setup === undefined ? undefined : again);
    const record = await writeCloneRecord(this.#folder, {
      workspace,
      start: (await readCloneRecord(this.#folder))?.start,
    });
    await removeFolder(this.#parkedFolder);
    return record;
  }

  async #save({ roles, ...saving }: Saving): Promise<Work | undefined> {
    const { workspace, start, parked } = (await readCloneRecord(this.#folder)) ?? {};
    if (workspace === undefined || start === undefined) return undefined;
    if (parked)
      return { ...parked.work, unsaved: describeUnsaved(workspace, unsavedInParked(workspace, parked)) };
    try {
      const options = { ...this.#options, ...saving, start, branch: this.#branch };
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
    await removeFolder(this.#folder);
  }

  get #parkedFolder(): string {
    return path.join(this.#folder, 'parked');
  }
}
