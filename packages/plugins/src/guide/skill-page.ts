import path from 'node:path';
import { FareroError, own, quote, suggest } from '@farero/base';
import { listFiles, type Package, type Skill } from '@farero/manifest';
import type { GuidePackage } from '../config/config.ts';
import { availabilityOf, type Availability, type Caller } from './availability.ts';
import { requestedPage, type Position } from './page.ts';
import { findSkillFile, readSkillFile, SKILL_FILE } from './skill-files.ts';

const MAX_FILES_LISTED = 500;

/** A page of a skill's `SKILL.md`, or of another of its files. */
export type SkillPage = { skill: string } & Availability & Position & (SkillText | FileText);

interface SkillText {
  instructions: string;
  /** On the first page only, as are `files` and `filesNote`. */
  packageInstructions?: string;
  files?: string[];
  filesNote?: string;
}

interface FileText {
  file: string;
  text: string;
}

interface PageRequest {
  skill: string;
  file: string | undefined;
  offset: number;
  size: number;
  /** What else the result holds. */
  beside: object;
}

/** A skill that this caller cannot use can still be read. Each page says why it is unavailable. */
export async function readSkillPage(
  subject: GuidePackage,
  request: PageRequest,
  caller: Caller,
): Promise<SkillPage> {
  const { pinned } = subject;
  const folder = path.join(pinned.folder, findSkill(pinned.package, request.skill).folder);
  const files = (await listFiles(folder)).map((found) => found.path);
  const file = findSkillFile(request.file ?? SKILL_FILE, files);
  const about = {
    skill: request.skill,
    ...availabilityOf(subject, 'skill', request.skill, caller),
    ...(request.file === undefined && request.offset === 0 && firstPageFields(pinned.package, files)),
  };
  const whole = await readSkillFile(folder, file);
  const { text, position } = requestedPage(whole, request.offset, request.size, {
    ...request.beside,
    ...about,
    file,
  });
  return { ...about, ...position, ...(request.file === undefined ? { instructions: text } : { file, text }) };
}

function firstPageFields(pack: Package, files: string[]): Omit<SkillText, 'instructions'> {
  const others = files.filter((other) => other !== SKILL_FILE);
  const unlisted = others.length - MAX_FILES_LISTED;
  return {
    packageInstructions: pack.instructions,
    files: others.slice(0, MAX_FILES_LISTED),
    ...(unlisted > 0 && {
      filesNote: `${unlisted} more files are not listed. They too can be read by path.`,
    }),
  };
}

function findSkill(pack: Package, name: string): Skill {
  const skill = own(pack.skills, name);
  if (skill !== undefined) return skill;

  const hint = suggest(name, Object.keys(pack.skills), 'Leave out skill: this package has none to read.');
  const reason = pack.components.find(
    (component) => component.kind === 'skill' && component.name === name,
  )?.reason;
  throw reason === undefined
    ? new FareroError('usage', 'unknown-skill', `${pack.name} has no skill ${quote(name)}.`, { hint })
    : new FareroError('refused', 'skill-unavailable', `The skill ${name} cannot be read. ${reason}`, {
        hint,
      });
}
