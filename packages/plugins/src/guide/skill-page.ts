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

export interface PageRequest {
  skill: string;
  file: string | undefined;
  offset: number;
  size: number;
}

/** A skill that this caller cannot use can still be read. Each page says why it is unavailable. */
export function readPackageSkill<Identity extends object>(
  subject: GuidePackage,
  request: PageRequest,
  caller: Caller,
  identity: Identity,
): Promise<Identity & SkillPage> {
  const { folder: top, package: pack } = subject.pinned;
  const folder = path.join(top, findSkill(pack, request.skill).folder);
  const about = { ...identity, ...availabilityOf(subject, 'skill', request.skill, caller) };
  return readSkillPage({ folder, packageInstructions: pack.instructions }, request, about);
}

/** Each page also holds `about`. */
export async function readSkillPage<About extends Availability>(
  { folder, packageInstructions }: { folder: string; packageInstructions?: string },
  request: PageRequest,
  about: About,
): Promise<About & SkillPage> {
  const files = (await listFiles(folder)).map((found) => found.path);
  const file = findSkillFile(request.file ?? SKILL_FILE, files);
  const isFirst = request.file === undefined && request.offset === 0;
  const beside = {
    ...about,
    skill: request.skill,
    ...(isFirst && { packageInstructions, ...listOthers(files) }),
  };
  const whole = await readSkillFile(folder, file);
  const { text, position } = requestedPage(whole, request.offset, request.size, { ...beside, file });
  return {
    ...beside,
    ...position,
    ...(request.file === undefined ? { instructions: text } : { file, text }),
  };
}

function listOthers(files: string[]): Pick<SkillText, 'files' | 'filesNote'> {
  const others = files.filter((other) => other !== SKILL_FILE);
  const unlisted = others.length - MAX_FILES_LISTED;
  return {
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
