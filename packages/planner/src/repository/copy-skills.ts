import { mkdir, writeFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { loadMarkdown } from '@farero/agent-files';
import { decodeText, groupBy, headOf } from '@farero/base';
import type { RepositorySkill } from '@farero/plugins';
import { acceptFile, SKILLS_FOLDERS, type Repository } from './places.ts';

const SKILL_FILE = 'SKILL.md';
/** Codex and opencode also find a skill in a folder that groups several. */
const MAX_DEPTH = 3;
const MAX_SKILLS = 200;
const MAX_COPIES = MAX_SKILLS * SKILLS_FOLDERS.length;
const MAX_FILES = 5000;
const MAX_BYTES = { each: 1024 * 1024, total: 32 * 1024 * 1024 };
const MAX_DESCRIPTION_CHARS = 1024;

interface FoundSkill {
  /** Its folder as it is spelt, and the real path of its `SKILL.md`. */
  path: string;
  real: string;
}

/** Copies the repository's skills into `target`, so that the run's agents all read them as they are now. */
export async function copySkills(repository: Repository, target: string): Promise<RepositorySkill[]> {
  const found = await findSkills(repository);
  const byName = [...groupBy(found, ({ path }) => posix.basename(path)).values()];
  if (byName.length > MAX_SKILLS) repository.refuse('some skills', `there are over ${MAX_SKILLS}`);
  const first = byName.slice(0, MAX_SKILLS).flat();
  const texts = await repository.files.read(
    first.map(({ real }) => real),
    MAX_BYTES,
  );
  const skills = new Map<string, RepositorySkill>();
  for (const { path, real } of first) {
    const [name, bytes] = [posix.basename(path), texts.get(real)];
    // Repositories keep a copy of a skill for each client, so the first of a name stands for all.
    if (skills.has(name)) continue;
    const about = bytes && (await describeSkill(bytes, real));
    if (bytes === undefined || typeof about !== 'object') {
      repository.refuse(
        `the skill ${path}`,
        `its ${SKILL_FILE} is ${typeof about === 'string' ? about : 'unreadable or over 1 MiB'}`,
      );
      continue;
    }
    const folder = posix.join(target, name);
    skills.set(name, { name, ...about, path, folder });
    await writeCopy(posix.join(folder, SKILL_FILE), bytes);
  }
  await copyOtherFiles(repository, [...skills.values()]);
  return [...skills.values()];
}

/** Those nearest to the working folder come first. */
async function findSkills(repository: Repository): Promise<FoundSkill[]> {
  const found: FoundSkill[] = [];
  const entered = new Set<string>();
  const search = async (path: string, depth: number): Promise<void> => {
    const reached = await repository.files.find(path);
    if (reached.kind === 'outside' || reached.kind === 'submodule') acceptFile(repository, reached, path);
    if (reached.kind !== 'folder' || entered.has(reached.real) || found.length > MAX_COPIES) return;
    entered.add(reached.real);
    const names = repository.files.namesIn(reached.real);
    if (depth > 0 && names.includes(SKILL_FILE)) {
      const file = await repository.files.find(posix.join(path, SKILL_FILE));
      const real = acceptFile(repository, file, `the skill ${path}`);
      if (real !== undefined) found.push({ path, real });
    } else if (depth < MAX_DEPTH) {
      for (const name of names) await search(posix.join(path, name), depth + 1);
    }
  };
  for (const folder of repository.folders.toReversed())
    for (const place of SKILLS_FOLDERS) await search(posix.join(folder, place), 0);
  return found;
}

/** Gives the reason if the skill is broken. As in Claude Code, the first paragraph stands in for a description. */
async function describeSkill(
  bytes: Uint8Array,
  file: string,
): Promise<Pick<RepositorySkill, 'description' | 'onRequest'> | string> {
  const decoded = decodeText(bytes, file);
  const parsed = decoded.ok ? (await loadMarkdown()).parseMarkdown(decoded.text, file) : decoded;
  if (!parsed.ok) {
    const message = parsed.diagnostics.map((one) => one.message).join(' ');
    return `broken. ${message.replace(/\.$/, '')}`;
  }
  const { fields, body } = parsed.value;
  const description = fields.text('description') ?? body.split('\n\n', 1).join('');
  return {
    description: headOf(description, MAX_DESCRIPTION_CHARS).replace(/\s+/g, ' '),
    ...(fields.peek('disable-model-invocation') === true && { onRequest: true }),
  };
}

/** Copies all but each `SKILL.md`. */
async function copyOtherFiles(repository: Repository, skills: RepositorySkill[]): Promise<void> {
  const wanted: { real: string; copy: string; isProgram: boolean }[] = [];
  let room = MAX_FILES;
  for (const { path, folder } of skills) {
    for await (const file of repository.files.walk(path)) {
      if ((room -= 1) < 0) break;
      const name = posix.relative(path, file.path);
      // What git ignores here is a cache or a key, which nobody will miss.
      if (name === SKILL_FILE || name === '.git' || file.kind === 'ignored') continue;
      const real = acceptFile(repository, file, file.path);
      if (real !== undefined)
        wanted.push({ real, copy: posix.join(folder, name), isProgram: file.kind === 'program' });
    }
  }
  if (room < 0) repository.refuse('some files of skills', `there are over ${MAX_FILES}`);
  const contents = await repository.files.read(
    wanted.map(({ real }) => real),
    MAX_BYTES,
  );
  for (const { real, copy, isProgram } of wanted) {
    const bytes = contents.get(real);
    if (bytes === undefined)
      repository.refuse(real, 'it is unreadable, over 1 MiB, or past 32 MiB of skills');
    else await writeCopy(copy, bytes, isProgram);
  }
}

async function writeCopy(file: string, bytes: Uint8Array, isProgram = false): Promise<void> {
  await mkdir(posix.dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(file, bytes, { mode: isProgram ? 0o700 : 0o600 });
}
