import { mkdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { FareroError, replaceFile } from '@farero/base';
import type { Git } from '../git/git.ts';
import { isRealFolder, pathsIn, statsOf, unlessMissing, withTemporaryFolder } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import { Blobs } from './blobs.ts';
import type { Change } from './entries.ts';
import type { GitChange, Position } from './git-state.ts';
import { withTemporaryAccess, type TemporaryAccess } from './permissions.ts';

/** How a checkout differs from its kept state. */
export interface Comparison {
  changes: Change[];
  /** Changed paths that have no copy: folders that tools rebuild, and what is too large. A folder ends in a slash. */
  unkept: string[];
  /** Changed after the round's owner died, and so by someone else. */
  later: Change[];
}

/** What writers, `apply` or `undo` did to a checkout in one go. */
export interface Edit extends Partial<Comparison> {
  changes: Change[];
  git?: GitChange;
}

/** The work of a private clone: what lies between two commits of the person's repository. */
export interface BranchWork {
  branch: string;
  from: string;
  to: string;
}

/** An edit that `undo` would take back. */
export interface Step {
  edit: string;
  /** The rounds that this step made, as indexes into `Ledger.rounds`. */
  rounds: number[];
  works: BranchWork[];
  /** Where HEAD was after the edit. */
  head?: Position;
  /** The files that `apply` could not merge, each with the digest of what it left there. */
  conflicts: { path: string; digest?: string }[];
}

/** Edits are named by their digest in the record's blobs. */
export interface Ledger {
  /** What the run's writers did: an edit for each time that it was started or resumed. */
  rounds: string[];
  /** Oldest first. */
  steps: Step[];
  /** Set before the first file is touched, and cleared after the last. `steps` already reflects it. */
  unfinished?: { command: 'apply' | 'undo'; edit: string };
}

/** All that one run has done to a checkout, with both sides of each change. Agents cannot reach it. */
export class RecordFolder {
  readonly folder: string;
  readonly blobs: Blobs;

  constructor(folder: string) {
    this.folder = folder;
    this.blobs = new Blobs(join(folder, 'blobs'));
  }

  async readLedger(): Promise<Ledger> {
    const text = await readFile(this.#ledgerFile, 'utf8').catch(unlessMissing);
    return text === undefined ? { rounds: [], steps: [] } : (JSON.parse(text) as Ledger);
  }

  /** Whether the checkout's state was ever kept. */
  async hasRounds(): Promise<boolean> {
    return (await this.readLedger()).rounds.length > 0 || this.hasOpenRound();
  }

  async hasOpenRound(): Promise<boolean> {
    return statsOf(await this.keptFolder()) !== undefined;
  }

  /** The open round's folder. It has the round's number, so one write of the ledger records the round and closes it. */
  async keptFolder(): Promise<string> {
    return join(this.folder, `kept-${(await this.readLedger()).rounds.length}`);
  }

  /** Drops the copies of every round that the ledger has recorded, also one whose owner died before it could. */
  async removeClosedRounds(): Promise<void> {
    const open = await this.keptFolder();
    for (const folder of pathsIn(this.folder))
      if (basename(folder).startsWith('kept-') && folder !== open)
        await rm(folder, { recursive: true, force: true });
  }

  writeLedger(ledger: Ledger): Promise<void> {
    return replaceFile(this.#ledgerFile, JSON.stringify(ledger), 0o600);
  }

  readEdit(digest: string): Edit {
    return JSON.parse(this.blobs.read(digest).toString()) as Edit;
  }

  addEdit(edit: Edit): Promise<string> {
    return this.blobs.add(JSON.stringify(edit));
  }

  get #ledgerFile(): string {
    return join(this.folder, 'ledger.json');
  }
}

/** A record together with the checkout that it is of. */
export class CheckoutRecord extends RecordFolder {
  readonly workspace: Workspace;
  readonly git: Git;

  constructor(folder: string, workspace: Workspace, env: Environment = process.env) {
    super(folder);
    this.workspace = workspace;
    this.git = { cwd: topOf(workspace), env };
  }

  /** Runs `work` on the checkout's files, and then restores the permissions that it was granted. */
  async withFiles<Result>(work: (permissions: TemporaryAccess) => Result | Promise<Result>): Promise<Result> {
    this.requireCheckout();
    return withTemporaryAccess(this.git.cwd, work);
  }

  async withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    return withTemporaryFolder(join(this.folder, 'scratch-'), work);
  }

  requireCheckout(): void {
    const top = this.git.cwd;
    if (isRealFolder(top)) return;
    const message = `The run worked in ${top}, which has been moved or removed.`;
    throw new FareroError('refused', 'no-workspace', message, {
      hint: 'Move the folder back, or put a new clone of the repository there. Then try again.',
    });
  }
}
