import { readlink } from 'node:fs/promises';
import path from 'node:path';
import { isWithin, plural, quote } from '@farero/base';
import { SourceLines } from '@farero/history';
import { ToolRefusal } from '@farero/plugins';
import { findFile, openCommit, readUnlinked, topOf, type Workspace } from '@farero/sandbox';
import type { FindingPlace } from '@farero/workflows';

/** A finding can point into this much of a file. */
const MAX_SOURCE_BYTES = 8 * 1024 * 1024;
/** A path that leaves the repository, enters `.git`, or has a zero byte. */
const FORBIDDEN_PATH = /(^|\/)(\.\.|\.git)(\/|$)|\0/;

interface Source {
  file: string;
  /** Changes when the file is written to. */
  stamp: string;
  lines: SourceLines;
  deleted?: true;
  isCut?: boolean;
}

interface Folders {
  /** Where the agent works, by the paths that it sees. */
  seen: Workspace;
  /** Where the engine finds those files. What a read-only role writes is never among them. */
  stored: Workspace;
  /** The run's own workspace, whose repository has the merge base. */
  original: Workspace;
  /** The home folder, which may lie in the workspace. */
  hidden: string;
}

/** Checks the places that one attempt's findings point to. It reads outside the sandbox, so it follows no link out. */
export class Places {
  readonly #folders: Folders;
  /** The file that was read last, kept because findings tend to come file by file. */
  #last: Source | undefined;

  constructor(folders: Folders) {
    this.#folders = folders;
  }

  async check(given: string, line: number, endLine = line): Promise<FindingPlace> {
    if (endLine < line) throw new ToolRefusal('endLine must not be less than line.');
    const { file, lines, deleted, isCut } = (this.#last = await this.#find(given));
    if (endLine > lines.count) {
      const has = plural(lines.count, 'line');
      throw new ToolRefusal(
        isCut
          ? `A finding must lie in the first ${has} of ${quote(file)}. Name the real line in its detail.`
          : `${quote(file)} has ${has}. Give line numbers of the file, not of the diff.`,
      );
    }
    return {
      file,
      line,
      ...(endLine > line && { endLine }),
      deleted,
      fingerprint: lines.fingerprint(line),
      passage: lines.passage(line),
    };
  }

  async #find(given: string): Promise<Source> {
    const { seen } = this.#folders;
    const top = topOf(seen);
    // Git prints paths from the top, and other tools print them from the working folder.
    const readings = [top, seen.path].map((folder) => path.relative(top, path.resolve(folder, given)));
    const files = new Set(readings.filter((file) => !FORBIDDEN_PATH.test(file)));
    let source: Source | undefined;
    for (const file of files) source ??= await this.#readPresent(file);
    for (const file of files) source ??= await this.#readDeleted(file);
    if (source) return source;
    throw new ToolRefusal(
      `The workspace has no file ${quote(given)}. Give a path from the top of ${top}, and not that of a scratch file.`,
    );
  }

  async #readPresent(given: string): Promise<Source | undefined> {
    const top = topOf(this.#folders.stored);
    const found = findFile(top, given);
    if (found === undefined) return undefined;
    const { path: file, onDisk, stats } = found;
    // The home folder is hidden only if it lies in the workspace, since a private clone lies in the home folder.
    const { hidden } = this.#folders;
    if (isWithin(top, hidden) && isWithin(hidden, path.join(top, file))) return undefined;

    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    if (this.#last?.file === file && this.#last.stamp === stamp) return this.#last;
    // To git, a link is a file of one line.
    const content = stats.isFile()
      ? readUnlinked(onDisk, MAX_SOURCE_BYTES)
      : await readlink(onDisk, 'buffer').catch(() => undefined);
    if (content === undefined) return undefined;
    return {
      file,
      stamp,
      lines: new SourceLines(file, new TextDecoder().decode(content)),
      isCut: stats.size > MAX_SOURCE_BYTES,
    };
  }

  async #readDeleted(file: string): Promise<Source | undefined> {
    const { root, mergeBase } = this.#folders.original;
    if (root === undefined || mergeBase === undefined) return undefined;
    if (this.#last?.file === file && this.#last.deleted) return this.#last;
    const bytes = await (await openCommit(root, mergeBase)).read(file, MAX_SOURCE_BYTES);
    if (typeof bytes === 'string') return undefined;
    return {
      file,
      stamp: mergeBase,
      lines: new SourceLines(file, new TextDecoder().decode(bytes)),
      deleted: true,
    };
  }
}
