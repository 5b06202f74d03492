import path from 'node:path';
import { FareroError, quote, type Diagnostic } from '@farero/base';
import { invalidPackage, EntryChecker, listFiles, type SkillSource } from '@farero/manifest';
import { SUBMODULE } from '@farero/sandbox';
import { submoduleWarning } from './github.ts';
import {
  createRepository,
  fetchCommit,
  FULL_COMMIT,
  LINK,
  listCommitted,
  writeFiles,
  type GitFile,
} from './repository.ts';

/** A file or folder of the repository, and its path in the package. */
interface Wanted {
  from: string;
  to: string;
}

/** Fetches the skills and references that a package lacks. If it lacks none, no commit is returned. */
export async function fetchSkills(
  source: SkillSource,
  { folder, scratch, commit: pinned }: { folder: string; scratch: string; commit?: string },
): Promise<{ commit?: string; diagnostics: Diagnostic[] }> {
  const checker = new EntryChecker();
  const held = await admitOwnFiles(folder, checker);
  const skills = source.skills
    .filter((name) => !held.has(`skills/${name}/SKILL.md`))
    .map((name) => ({ from: path.posix.join(source.root, name), to: `skills/${name}` }));
  const references = Object.entries(source.references)
    .filter(([to]) => !held.has(to))
    .map(([to, from]) => ({ from, to }));
  // References come first, so that one can replace a file of a skill.
  const wanted = [...references, ...skills];
  if (wanted.length === 0) return { diagnostics: [] };

  const repository = await createRepository(source.repository, scratch);
  const commit = await fetchCommit(repository, refOf(source, pinned));
  const listed = await listCommitted(repository, commit, [
    source.root,
    ...references.map(({ from }) => from),
  ]);
  const upstream = groupUnder(wanted, listed);
  const origin = `${source.repository} at ${commit}`;

  const diagnostics: Diagnostic[] = [];
  const files: GitFile[] = [];
  for (const { from, to } of wanted) {
    const found = upstream.get(from) ?? [];
    if (found.length === 0) diagnostics.push(missingWarning({ from, to }, origin));
    for (const original of found) {
      const file = { ...original, path: to + original.path.slice(from.length) };
      if (held.has(file.path)) continue;
      if (file.mode === LINK) throw symlinkError({ from: original.path, to: file.path }, origin);
      if (file.mode === SUBMODULE) diagnostics.push(submoduleWarning(file.path));
      else if (checker.admit(file.path, 'file', file.size)) files.push(file);
      held.add(file.path);
    }
  }
  await writeFiles(repository, files, folder);
  return { commit, diagnostics };
}

/** The package's own files, which fetched ones must not collide with. */
async function admitOwnFiles(folder: string, checker: EntryChecker): Promise<Set<string>> {
  const files = await listFiles(folder);
  for (const file of files) checker.admit(file.path, 'file', file.size);
  return new Set(files.map((file) => file.path));
}

/** From each wanted path to the files at or below it. */
function groupUnder(wanted: readonly Wanted[], files: readonly GitFile[]): Map<string, GitFile[]> {
  const groups = new Map(wanted.map(({ from }): [string, GitFile[]] => [from, []]));
  for (const file of files) {
    const names = file.path.split('/');
    for (let depth = 1; depth <= names.length; depth++)
      groups.get(names.slice(0, depth).join('/'))?.push(file);
  }
  return groups;
}

function refOf({ branch }: SkillSource, pinned: string | undefined): string {
  if (pinned === undefined) return branch === undefined ? 'HEAD' : `refs/heads/${branch}`;
  if (FULL_COMMIT.test(pinned)) return pinned.toLowerCase();
  throw new FareroError(
    'refused',
    'commit-needed',
    `The skillSourceCommit ${quote(pinned)} is not a full commit.`,
    {
      hint: 'Give all 40 digits.',
    },
  );
}

// Only a warning: the repository is someone else's, and may drop a skill at any time.
function missingWarning({ from, to }: Wanted, origin: string): Diagnostic {
  const message = `${origin} has no ${quote(from)}, so it was not fetched.`;
  return { severity: 'warning', code: 'not-upstream', file: to, message, fix: 'Correct skillSource.' };
}

function symlinkError({ from, to }: Wanted, origin: string): FareroError {
  const message = `${quote(from)} in ${origin} is a link, which a package may not hold.`;
  const fix = 'Put a file of its own at this path in the package, or map one there with references.';
  return invalidPackage([{ severity: 'error', code: 'link', file: to, message, fix }]);
}
