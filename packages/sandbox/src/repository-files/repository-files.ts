import { posix } from 'node:path';
import { isSecretFileName } from '@farero/base';
import { childOf } from '../raw-paths.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import { openCommitSource } from './commit-source.ts';
import type { FileSource } from './file-source.ts';
import { openWorkTreeSource } from './work-tree-source.ts';

const MAX_LINKS = 40;

/** Where a path leads. `private` is `.git` or the engine's home, and `secret` has a name such as `.env`. */
export type Reached =
  | { kind: 'file' | 'program' | 'folder'; real: string }
  | { kind: 'missing' | 'outside' | 'private' | 'submodule' | 'secret' | 'ignored'; real?: undefined };

export interface RepositoryOptions {
  /** Read this commit, and not the work tree. */
  commit?: string;
  /** Folders of the work tree that are never read. */
  hidden: string[];
  /** The files that may be read although git ignores them, by their real paths. */
  mayBeIgnored: RegExp;
}

/**
 * The files of a work tree or a commit, for text that the engine gives to agents. The engine reads outside the sandbox,
 * so no path leads to anything that a sandbox would hide. Paths are from the top.
 */
export class RepositoryFiles {
  readonly #source: FileSource;
  readonly #mayBeIgnored: RegExp;

  static async open(workspace: Workspace, options: RepositoryOptions): Promise<RepositoryFiles> {
    const source = await (options.commit === undefined
      ? openWorkTreeSource(workspace, options.hidden)
      : openCommitSource(topOf(workspace), options.commit));
    return new RepositoryFiles(source, options.mayBeIgnored);
  }

  private constructor(source: FileSource, mayBeIgnored: RegExp) {
    this.#source = source;
    this.#mayBeIgnored = mayBeIgnored;
  }

  /** Every file and link that git does not ignore. Outside a repository, only the first few thousand. */
  get paths(): readonly string[] {
    return this.#source.paths;
  }

  /** Follows links one step at a time, so that nothing outside is even looked at. */
  async find(path: string, links = 0): Promise<Reached> {
    const source = this.#source;
    const steps = posix.relative(source.top, posix.resolve(source.top, path)).split('/');
    if (steps[0] === '..') return { kind: 'outside' };
    if (links > MAX_LINKS || path.includes('\0')) return { kind: 'missing' };
    let real = '';
    for (const [index, step] of steps.entries()) {
      const next = childOf(real, step);
      if (step.toLowerCase() === '.git' || source.isHidden(next)) return { kind: 'private' };
      const kind = source.kindOf(next);
      const rest = steps.slice(index + 1);
      if (kind === 'link')
        return this.find(posix.resolve(source.top, real, await source.readLink(next), ...rest), links + 1);
      if (kind === 'submodule') return { kind };
      if (kind === undefined || (kind !== 'folder' && rest.length > 0)) return { kind: 'missing' };
      if (kind !== 'folder') {
        const isRefused = !this.#mayBeIgnored.test(next) && (await source.isIgnored(next));
        if (isRefused) return { kind: 'ignored' };
        return isSecretFileName(step) ? { kind: 'secret' } : { kind, real: next };
      }
      real = next;
    }
    return { kind: 'folder', real };
  }

  /** What a folder holds, in order of name. `real` comes from `find`. */
  namesIn(real: string): string[] {
    return this.#source.namesIn(real).toSorted();
  }

  /** Yields all but the folders below `folder`, with each path as it is spelt from there. No folder is entered twice. */
  async *walk(folder: string, entered = new Set<string>()): AsyncGenerator<Reached & { path: string }> {
    const reached = await this.find(folder);
    if (reached.kind !== 'folder') {
      if (reached.kind !== 'missing') yield { ...reached, path: folder };
    } else if (!entered.has(reached.real)) {
      entered.add(reached.real);
      for (const name of this.namesIn(reached.real)) yield* this.walk(childOf(folder, name), entered);
    }
  }

  /** Reads files that `find` reached. It leaves out each that is unreadable, too large, or would pass the total. */
  async read(reals: string[], maxBytes: { each: number; total: number }): Promise<Map<string, Uint8Array>> {
    if (reals.length === 0) return new Map();
    let room = maxBytes.total;
    const fitting = (await this.#source.measure(reals)).filter(({ size }) => {
      const fits = size <= Math.min(maxBytes.each, room);
      if (fits) room -= size;
      return fits;
    });
    return this.#source.read(fitting);
  }
}
