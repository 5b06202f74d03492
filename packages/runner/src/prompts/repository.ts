import { posix } from 'node:path';
import { headOf, printableLine } from '@farero/base';
import { REPOSITORY_PLUGIN, type RepositorySkill } from '@farero/plugins';
import { topOf, type Workspace } from '@farero/sandbox';
import type { Plan, Rules, RulesFile } from '@farero/workflows';
import { join } from './text.ts';

const MAX_DESCRIPTION_CHARS = 300;
const MAX_SKILLS_CHARS = 8000;

/** The rules are part of the instructions, since agents would load them only along with the repository's hooks. */
export function describeRules(plan: Plan, { files, unread, elsewhere }: Rules, workspace: Workspace): string {
  if (files.length === 0 && !unread && !elsewhere) return '';
  const commit = plan.rules?.commit;
  // The plans of earlier releases hold a file and each link to it.
  const distinct = files.filter(
    (file, index) => file.paths ?? files.findIndex(({ text }) => text === file.text) === index,
  );
  const whereToRead =
    commit === undefined
      ? `Paths are from ${topOf(workspace)}.`
      : `Read any path below with \`git show ${commit}:PATH\`.`;
  return join([
    "# The repository's rules",
    `Follow these. ${whereToRead} Where rules differ, those of the deeper folder win.`,
    ...distinct.map(describeFile),
    unread && `## Not shown here\n\nThese rules apply too. Read them before you begin:\n${listOf(unread)}`,
    elsewhere &&
      `## Rules of other folders\n\nBefore you change or judge a file in one of these folders, read its rules and what they import with @:\n${listOf(elsewhere)}`,
  ]);
}

function describeFile({ folder, name, text, cut, paths, imported }: RulesFile): string {
  return join([
    `## From ${printableLine(posix.join(folder, name))}`,
    paths && `This applies only to files that match: ${printableLine(paths.join(', '))}`,
    imported && 'This applies wherever a rules file that imports it with @ does.',
    text.trim(),
    cut && '[Read the file for the rest.]',
  ]);
}

function listOf({ paths, more }: NonNullable<Rules['unread']>): string {
  const rest = more ? ['There are more: look for files of such names in each folder that you work in.'] : [];
  return [...paths.map((path) => `- ${printableLine(path)}`), ...rest].join('\n');
}

export function describeSkills(skills: readonly RepositorySkill[]): string {
  if (skills.length === 0) return '';
  let room = MAX_SKILLS_CHARS;
  const lines = skills
    .filter(({ onRequest }) => !onRequest)
    .map(({ name, description }) => printableLine(`- ${name}: ${headOf(description, MAX_DESCRIPTION_CHARS)}`))
    .filter((line) => (room -= line.length) >= 0);
  const how = `When a skill fits your task, read it first: call plugin_guide with plugin "${REPOSITORY_PLUGIN}" and its name as skill. The result's folder holds its scripts, and is what \${CLAUDE_SKILL_DIR} stands for.`;
  const rest = lines.length < skills.length ? ['Leave out skill to list the others.'] : [];
  return `# The repository's skills\n\n${[how, ...lines, ...rest].join('\n')}`;
}
