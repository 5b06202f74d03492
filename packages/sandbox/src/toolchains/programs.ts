import { closeSync, openSync, readSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entriesIn, ifAccessible, isInAny, pathsIn, realPathOf, statsOf, stepsTo, textOf } from '../paths.ts';
import { absolute } from './folders.ts';
import {
  holdsRepositories,
  installationOf,
  isProgramFolder,
  isRepository,
  prefixParts,
  type IsShared,
} from './installation.ts';

/** The system's folders in which people put links to programs that they keep elsewhere. */
const LOCAL_FOLDERS = ['/usr/local/bin', '/usr/local/sbin'];

/** Collects the paths that programs need, following their links and interpreters. */
export class ProgramPaths {
  readonly paths = new Set<string>();
  readonly #visited = new Set<string>();
  readonly #interpreters = new Set<string>();
  readonly #isShared: IsShared;
  readonly #isSystem: (path: string) => boolean;
  readonly #isUntrusted: (path: string) => boolean;

  /** Nothing is followed through a path that `isUntrusted`: its links and scripts could name any of the person's files. */
  constructor(
    isShared: IsShared,
    isSystem: (path: string) => boolean,
    isUntrusted: (path: string) => boolean,
  ) {
    this.#isShared = isShared;
    this.#isSystem = isSystem;
    this.#isUntrusted = isUntrusted;
  }

  /** Adds a folder of programs, such as one on `PATH`. */
  addFolder(folder: string): void {
    const real = this.#trustedPathOf(folder);
    if (real === undefined || !statsOf(real)?.isDirectory()) return;
    if (!this.#isSystem(real) && !this.#holdsOnlyPrograms(folder, real)) {
      for (const path of pathsIn(folder)) if (isExecutable(path)) this.addProgram(path);
      return;
    }
    this.paths.add(folder);
    if ((this.#isSystem(real) && !LOCAL_FOLDERS.includes(real)) || !addIfNew(this.#visited, real)) return;
    const parts = this.#isSystem(real) ? [] : prefixParts(real, this.#isShared);
    for (const part of parts) this.paths.add(part);
    // An installation's own scripts name its own interpreter. Those in `~/bin` or `~/.local/bin` may name any.
    const isMixed = parts.length === 0 || this.#isShared(dirname(real));
    for (const entry of entriesIn(real)) {
      const path = join(real, entry.name);
      if (entry.isSymbolicLink()) this.#addLink(path, [real, ...parts]);
      else if (isMixed && isExecutable(path)) this.#addInterpreter(path);
    }
    this.#addBasePython(dirname(real));
  }

  addProgram(file: string): void {
    const real = this.#trustedPathOf(file);
    if (real === undefined || !statsOf(real)?.isFile()) return;
    this.paths.add(file);
    if (this.#isSystem(real) || !addIfNew(this.#visited, real)) return;
    const installation = installationOf(real, this.#isShared);
    for (const path of installation) this.paths.add(path);
    this.#addInterpreter(real);
    if (installation.includes(dirname(real))) this.#addBasePython(dirname(dirname(real)));
  }

  #trustedPathOf(path: string): string | undefined {
    const real = realPathOf(path);
    return real === undefined || stepsTo(path).some(this.#isUntrusted) ? undefined : real;
  }

  #holdsOnlyPrograms(folder: string, real: string): boolean {
    if (this.#isShared(real)) return false;
    if (isProgramFolder(real)) return !isRepository(real);
    // A link named `bin` must not bring in `~/.ssh`.
    return basename(real) === basename(folder) && !isRepository(real) && !holdsRepositories(real);
  }

  #addLink(link: string, listed: string[]): void {
    const real = realPathOf(link);
    if (real === undefined || isInAny(listed, real)) return;
    if (isExecutable(real)) this.addProgram(link);
  }

  #addInterpreter(script: string): void {
    const interpreter = absolute(/^#!\s*(\S+)/.exec(startOf(script))?.[1]);
    if (interpreter === undefined || !addIfNew(this.#interpreters, interpreter)) return;
    if (!isExecutable(interpreter)) return;
    this.addProgram(interpreter);
    // A virtual environment's `python` is a link, and its packages are beside the link.
    if (statsOf(join(interpreter, '../../pyvenv.cfg'))) this.addFolder(dirname(interpreter));
  }

  /** A virtual environment has no standard library of its own. */
  #addBasePython(prefix: string): void {
    const file = join(prefix, 'pyvenv.cfg');
    if (!statsOf(file)?.isFile()) return;
    const base = absolute(/^home\s*=\s*(.*\S)/m.exec(textOf(file))?.[1]);
    if (base !== undefined && isProgramFolder(base)) this.addFolder(base);
    this.addFolder(join(prefix, 'bin'));
  }
}

function addIfNew(seen: Set<string>, path: string): boolean {
  const isNew = !seen.has(path);
  seen.add(path);
  return isNew;
}

function isExecutable(path: string): boolean {
  const stats = statsOf(realPathOf(path) ?? path);
  return stats !== undefined && stats.isFile() && (stats.mode & 0o111) !== 0;
}

function startOf(file: string): string {
  const descriptor = ifAccessible(() => openSync(file, 'r'));
  if (descriptor === undefined) return '';
  try {
    const bytes = Buffer.alloc(256);
    return bytes.toString('utf8', 0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}
