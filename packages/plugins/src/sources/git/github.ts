import path from 'node:path';
import { FareroError, quote, type Diagnostic } from '@farero/base';
import { EntryChecker } from '@farero/manifest';
import { SUBMODULE } from '@farero/sandbox';
import type { Fetched, FetchRequest } from '../fetched.ts';
import {
  createRepository,
  fetchCommit,
  findCommit,
  FULL_COMMIT,
  listCommitted,
  writeFiles,
  type GitFile,
} from './repository.ts';
import type { Repository } from './run-git.ts';

const FORM = 'github:OWNER/REPO[/PATH]@COMMIT';
const NAME = /^[A-Za-z0-9][A-Za-z0-9-]*\/[A-Za-z0-9._-]+$/;

export async function fetchGithub({ given, scratch }: FetchRequest): Promise<Fetched> {
  const { name, root, ref } = parse(given);
  const place = `github:${path.posix.join(name, root)}`;
  const repository = await createRepository(name, scratch);
  if (!FULL_COMMIT.test(ref)) {
    // The refusal stands whether or not the repository can be reached.
    throw notACommit(given, place, await findCommit(repository, ref).catch(() => undefined));
  }
  const commit = await fetchCommit(repository, ref.toLowerCase());
  // An annotated tag has 40 digits of its own.
  if (commit !== ref.toLowerCase()) throw notACommit(given, place, commit);

  const source = `${place}@${commit}`;
  const prefix = root === '' ? '' : `${root}/`;
  const listed = (await listCommitted(repository, commit, [prefix])).map((file) => ({
    ...file,
    path: file.path.slice(prefix.length),
  }));
  if (listed.length === 0) {
    throw new FareroError('usage', 'no-such-folder', `There is no folder at ${source}.`, {
      hint: 'Give the path, in that commit, of the folder that holds plugin.json.',
    });
  }
  return writePackage(repository, listed, scratch, source);
}

/** Writes a package's committed files below `scratch`. */
export async function writePackage(
  repository: Repository,
  listed: GitFile[],
  scratch: string,
  source: string,
): Promise<Fetched> {
  const checker = new EntryChecker();
  const files = listed.filter(
    (file) => file.mode !== SUBMODULE && checker.admit(file.path, 'file', file.size),
  );
  const folder = path.join(scratch, 'checkout');
  await writeFiles(repository, files, folder);
  const diagnostics = listed
    .filter(({ mode }) => mode === SUBMODULE)
    .map((file) => submoduleWarning(file.path));
  return { folder, source, diagnostics };
}

export function submoduleWarning(file: string): Diagnostic {
  const message = 'This is a submodule. It is no part of the package.';
  return { severity: 'warning', code: 'left-out', file, message, fix: 'Commit its files in its place.' };
}

function parse(given: string): { name: string; root: string; ref: string } {
  // At the last @, since a path may hold one.
  const [, place = '', ref = 'HEAD'] = /^github:(.*?)(?:@([^@]+))?$/s.exec(given) ?? [];
  const names = place.split('/').filter((part) => part !== '' && part !== '.');
  const name = names
    .slice(0, 2)
    .join('/')
    .replace(/\.git$/, '');
  if (NAME.test(name) && !names.includes('..')) return { name, root: names.slice(2).join('/'), ref };
  throw new FareroError('usage', 'invalid-source', `${quote(given)} does not name a place in a repository.`, {
    hint: `Write it as ${FORM}.`,
  });
}

function notACommit(given: string, place: string, commit: string | undefined): FareroError {
  const message = `${quote(given)} does not name a full commit, so its files could change.`;
  return new FareroError('refused', 'commit-needed', message, {
    hint:
      commit === undefined
        ? `Write it as ${FORM}, with all 40 digits. git could not find the commit for you.`
        : `It is now at this one: ${place}@${commit}`,
  });
}
