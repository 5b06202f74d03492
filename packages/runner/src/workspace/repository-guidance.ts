import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, hasCode, replaceFile } from '@farero/base';
import { copySkills, openRepository, readRules } from '@farero/planner';
import type { RepositorySkill } from '@farero/plugins';
import { openCommit, removeFolder, topOf } from '@farero/sandbox';
import { runFolder, type Home } from '@farero/store';
import type { Plan, Rules } from '@farero/workflows';

/** What a repository tells its agents. It is read once, so that no agent's edit changes what another is told. */
export interface Guidance {
  rules: Rules;
  skills: RepositorySkill[];
}

export function guidanceFolder(home: Home, run: string): string {
  return path.join(runFolder(home, run), 'guidance');
}

/** Holds a copy of each of the repository's skills, which agents may read and run. */
export function skillsFolder(home: Home, run: string): string {
  return path.join(guidanceFolder(home, run), 'skills');
}

/** The run's copy of the repository's rules and skills, which is made now if it has none. */
export async function openGuidance(
  home: Home,
  run: string,
  plan: Plan,
  warn: (text: string) => void = () => undefined,
): Promise<Guidance> {
  const folder = guidanceFolder(home, run);
  // Written last, so that a copy which was cut short has none.
  const recordFile = path.join(folder, 'record.json');
  try {
    return JSON.parse(await readFile(recordFile, 'utf8')) as Guidance;
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  await removeFolder(folder);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const guidance = await readGuidance(home, run, plan, warn);
  await replaceFile(recordFile, JSON.stringify(guidance), 0o600);
  return guidance;
}

async function readGuidance(
  home: Home,
  run: string,
  { workspace, rules }: Plan,
  warn: (text: string) => void,
): Promise<Guidance> {
  const commit = rules?.commit;
  if (rules && commit === undefined) return { rules, skills: [] };
  if (rules && commit !== undefined && !(await hasCommit(topOf(workspace), commit))) {
    warn(`Agents are not given the repository's skills: commit ${commit} is not in this copy of it.`);
    return { rules, skills: [] };
  }
  const repository = await openRepository(workspace, { commit, hidden: [home.folder], warn });
  return {
    rules: rules ?? (await readRules(repository)),
    skills: await copySkills(repository, skillsFolder(home, run)),
  };
}

/** A Temporal worker lacks a commit that was never pushed. */
async function hasCommit(top: string, commit: string): Promise<boolean> {
  try {
    await openCommit(top, commit);
    return true;
  } catch (error) {
    if (hasCode(error, 'unknown-ref')) return false;
    throw error;
  }
}
