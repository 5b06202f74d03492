// Where the four known agents look for a repository's rules and skills.
import path from 'node:path';
import { printableLine } from '@farero/base';
import { RepositoryFiles, topOf, type Reached, type Workspace } from '@farero/sandbox';

/** In each folder. The personal ones come last, since a later rule wins. */
export const RULES_FILES = [
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
  'AGENTS.override.md',
  'CLAUDE.local.md',
];
export const RULES_FOLDER = '.claude/rules';
export const SKILLS_FOLDERS = [
  '.agents/skills',
  '.claude/skills',
  '.codex/skills',
  '.gemini/skills',
  '.opencode/skills',
  '.opencode/skill',
];

const anyOf = (names: string[]): string => `(?:^|/)(?:${names.join('|').replaceAll('.', '\\.')})`;

export const RULES_PATH = new RegExp(`${anyOf(RULES_FILES)}$|${anyOf([RULES_FOLDER])}/.*\\.md$`);
export const IN_SKILLS_FOLDER = new RegExp(`${anyOf(SKILLS_FOLDERS)}/`);

/** People keep their own rules and skills out of git. Such Markdown is written for agents, unlike other ignored files. */
const WRITTEN_FOR_AGENTS = new RegExp(`${RULES_PATH.source}|${IN_SKILLS_FOLDER.source}.*\\.md$`);

const REFUSALS: Partial<Record<Reached['kind'], string>> = {
  outside: 'it leads out of the repository',
  private: "it leads into .git or farero's home folder",
  secret: 'it leads to a file whose name suggests keys',
  submodule: 'it is in a submodule whose commit your checkout lacks',
  ignored: 'it leads to a file that git ignores',
};

/** The rules and skills of a run come from here. */
export interface Repository {
  files: RepositoryFiles;
  /** From the top, which is '', down to the working folder. */
  folders: string[];
  /** Tells the person that agents do not get `subject`. */
  refuse(subject: string, reason: string): void;
}

export interface RepositoryChoice {
  /** In place of the work tree. */
  commit?: string;
  /** Folders of the work tree that are never read. */
  hidden?: string[];
  warn: (text: string) => void;
}

const MAX_WARNINGS = 10;

export async function openRepository(
  workspace: Workspace,
  { commit, hidden = [], warn }: RepositoryChoice,
): Promise<Repository> {
  const steps = path.relative(topOf(workspace), workspace.path).split(path.sep).filter(Boolean);
  let refusals = 0;
  return {
    files: await RepositoryFiles.open(workspace, { commit, hidden, mayBeIgnored: WRITTEN_FOR_AGENTS }),
    folders: ['', ...steps.map((_, depth) => steps.slice(0, depth + 1).join('/'))],
    refuse(subject, reason) {
      refusals += 1;
      if (refusals <= MAX_WARNINGS) warn(printableLine(`Agents are not given ${subject}: ${reason}.`));
      else if (refusals === MAX_WARNINGS + 1) warn("More of the repository's rules or skills are left out.");
    },
  };
}

/** The real path of a file that may be read. If it is refused, the person is told. */
export function acceptFile(repository: Repository, reached: Reached, subject: string): string | undefined {
  const reason = REFUSALS[reached.kind];
  if (reason !== undefined) repository.refuse(subject, reason);
  return reached.kind === 'folder' ? undefined : reached.real;
}
