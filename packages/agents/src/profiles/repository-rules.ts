import { readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { headOf, isWithin } from '@farero/base';
import type { PlanRules } from '@farero/workflows';
import type { Launch } from './profile.ts';

export const MAX_RULES_CHARS = 40_000;
/** Every rules file that some profile gives its agent. */
export const RULES_FILES = [
  'AGENTS.md',
  'AGENTS.override.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'CLAUDE.local.md',
  'GEMINI.md',
] as const;

/**
 * Reads the rules files called `names`, from the repository's root down to `cwd`. The agents would read them only along
 * with the repository's hooks and settings, which the profiles turn off.
 */
export async function readRepositoryRules(
  { cwd, filesAt, pinnedRules }: Pick<Launch, 'cwd' | 'filesAt' | 'pinnedRules'>,
  names: (typeof RULES_FILES)[number][],
): Promise<string> {
  if (pinnedRules) return formatPinned(pinnedRules, names);
  const start = await realpath(filesAt);
  const folders = await foldersFromRoot(start);
  const [root = start] = folders;
  const candidates = folders.flatMap((folder) => names.map((name) => path.join(folder, name)));
  const found = await Promise.all(candidates.map((file) => fileWithin(root, file)));
  const files = new Set(found.filter((file) => file !== undefined));
  const sections = [...files].map(async (file) =>
    formatSection(await readFile(file, 'utf8'), path.join(cwd, path.relative(start, file)), 'Read the file'),
  );
  return (await Promise.all(sections)).join('\n\n');
}

/** Outside a repository, only `cwd` itself. */
export async function foldersFromRoot(cwd: string): Promise<string[]> {
  const folders: string[] = [];
  for (let folder = cwd; folder !== folders[0]; folder = path.dirname(folder)) {
    folders.unshift(folder);
    if (await stat(path.join(folder, '.git')).catch(() => undefined)) return folders;
  }
  return [cwd];
}

/** The engine reads outside the sandbox, so it follows no link out of the repository. */
async function fileWithin(root: string, file: string): Promise<string | undefined> {
  const real = await realpath(file).catch(() => undefined);
  return real !== undefined && isWithin(root, real) && (await stat(real)).isFile() ? real : undefined;
}

function formatPinned({ commit = '', files }: PlanRules, names: string[]): string {
  const folders = [...new Set(files.map(({ folder }) => folder))];
  const wanted = folders.flatMap((folder) =>
    names.flatMap((name) => files.filter((file) => file.folder === folder && file.name === name)),
  );
  return (
    wanted
      // One name is often a link to another.
      .filter(({ text }, at) => wanted.findIndex((other) => other.text === text) === at)
      .map(({ folder, name, text }) =>
        formatSection(text, `${commit}:${path.posix.join(folder, name)}`, 'Use git show'),
      )
      .join('\n\n')
  );
}

function formatSection(text: string, shownAs: string, howToRead: string): string {
  const rest = text.length > MAX_RULES_CHARS ? `\n[${howToRead} for the rest.]` : '';
  return `The repository's rules, from ${shownAs}:\n\n${headOf(text, MAX_RULES_CHARS).trim()}${rest}`;
}
