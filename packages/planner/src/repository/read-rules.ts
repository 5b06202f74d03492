import { posix } from 'node:path';
import { loadMarkdown } from '@farero/agent-files';
import { decodeText, headOf } from '@farero/base';
import type { Rules, RulesFile } from '@farero/workflows';
import { findImports } from './imports.ts';
import {
  acceptFile,
  IN_SKILLS_FOLDER,
  RULES_FILES,
  RULES_FOLDER,
  RULES_PATH,
  type Repository,
} from './places.ts';

const MAX_IMPORT_HOPS = 5;
const MAX_FILES = 200;
/** A link in the folder of rules may lead to the whole repository. */
const MAX_WALKED_FILES = 5000;
const MAX_BYTES = { each: 1024 * 1024, total: 8 * 1024 * 1024 };
const MAX_CHARS = { each: 40_000, total: 80_000 };
/** Of the files that agents are told to read for themselves. */
const MAX_NAMED = 50;

interface Found {
  real: string;
  /** A file of `.claude/rules`, which may have frontmatter. */
  isRule?: boolean;
  imported?: true;
}

/** Reads the rules that apply in the working folder, each once, and finds those of other folders. */
export async function readRules(repository: Repository): Promise<Rules> {
  const seen = new Set<string>();
  const files: RulesFile[] = [];
  const unread: string[] = [];
  let found = await findRulesFiles(repository);
  // One level of imports at a time, so that a file is reached by its shortest chain.
  for (let hops = 0; found.length > 0; hops += 1) {
    const fresh = found.filter(({ real }) => !seen.has(real) && seen.add(real));
    const room = Math.max(0, MAX_FILES - (seen.size - fresh.length));
    const reals = fresh.slice(0, room).map(({ real }) => real);
    const contents = await repository.files.read(reals, MAX_BYTES);
    found = [];
    for (const one of fresh) {
      const file = await parseRules(repository, one, contents.get(one.real));
      if (file) files.push(file);
      // An import that was read and is not text, such as a picture, holds no rules.
      else if (!(one.imported && contents.has(one.real))) unread.push(one.real);
      if (file && hops < MAX_IMPORT_HOPS)
        found.push(...(await followImports(repository, one.real, file.text)));
    }
  }
  const { given, left } = fitBudget(repository, files);
  const others = await findElsewhere(repository, seen);
  return { files: given, unread: namesOf([...unread, ...left]), elsewhere: namesOf(others) };
}

async function findRulesFiles(repository: Repository): Promise<Found[]> {
  const found: Found[] = [];
  for (const folder of repository.folders) {
    for (const path of RULES_FILES.map((name) => posix.join(folder, name))) {
      const real = acceptFile(repository, await repository.files.find(path), path);
      if (real !== undefined) found.push({ real });
    }
  }
  let walked = 0;
  for (const folder of repository.folders) {
    for await (const reached of repository.files.walk(posix.join(folder, RULES_FOLDER))) {
      if ((walked += 1) > MAX_WALKED_FILES) return found;
      // The end of a link that leads out is not looked at, so it may be a folder of rules.
      if (!reached.path.endsWith('.md') && reached.kind !== 'outside' && reached.kind !== 'submodule')
        continue;
      const real = acceptFile(repository, reached, reached.path);
      if (real !== undefined) found.push({ real, isRule: true });
    }
  }
  return found;
}

/** An `@word` that names no file is ordinary text, such as a person's handle. */
async function followImports(repository: Repository, from: string, text: string): Promise<Found[]> {
  const found: Found[] = [];
  for (const written of (await findImports(text)).slice(0, MAX_FILES)) {
    const path = posix.isAbsolute(written) ? written : posix.join(posix.dirname(from), written);
    const reached = written.startsWith('~/')
      ? ({ kind: 'outside' } as const)
      : await repository.files.find(path);
    const real = acceptFile(repository, reached, `@${written}, which ${from} imports`);
    if (real !== undefined) found.push({ real, imported: true });
  }
  return found;
}

async function parseRules(
  repository: Repository,
  { real, isRule, imported }: Found,
  bytes: Uint8Array | undefined,
): Promise<RulesFile | undefined> {
  const decoded = bytes && decodeText(bytes, real);
  if (!decoded?.ok) {
    const reason = decoded
      ? 'it is not UTF-8 text'
      : `it is unreadable, over 1 MiB, or past the first ${MAX_FILES} rules files`;
    repository.refuse(real, reason);
    return undefined;
  }
  const whole = decoded.text.replaceAll('\r\n', '\n').trim();
  // If the frontmatter is broken, the agent gets it as it is and can still see the paths.
  const parsed = isRule ? (await loadMarkdown()).parseMarkdown(whole, real) : undefined;
  const paths = parsed?.ok
    ? [parsed.value.fields.peek('paths')].flat().filter((one) => typeof one === 'string')
    : [];
  const { dir: folder, base: name } = posix.parse(real);
  const body = parsed?.ok ? parsed.value.body : whole;
  const text = headOf(body, MAX_CHARS.each);
  return {
    folder,
    name,
    text,
    ...(text !== body && { cut: true }),
    ...(paths.length > 0 && { paths }),
    ...(imported && { imported }),
  };
}

/** Drops copies and empty files. Rules for only some paths are the first to be left out. */
function fitBudget(repository: Repository, files: RulesFile[]): { given: RulesFile[]; left: string[] } {
  const [given, left, texts] = [[] as RulesFile[], [] as string[], new Set([''])];
  let room = MAX_CHARS.total;
  for (const file of [...files.filter(({ paths }) => !paths), ...files.filter(({ paths }) => paths)]) {
    const scoped = file.paths ? JSON.stringify([file.paths, file.text]) : file.text;
    if (texts.has(file.text) || texts.has(scoped)) continue;
    texts.add(scoped);
    const [path, size] = [posix.join(file.folder, file.name), file.text.length + String(file.paths).length];
    if (size > room) {
      left.push(path);
      repository.refuse(
        path,
        `the rules would pass ${MAX_CHARS.total} characters, so they are told to read it`,
      );
      continue;
    }
    if (file.cut)
      repository.refuse(
        `the end of ${path}`,
        `it is over ${MAX_CHARS.each} characters, so they are told to read on`,
      );
    given.push(file);
    room -= size;
  }
  return { given, left };
}

/** The rules files of other folders, the shallowest first. They come from git's list, so no folder is walked. */
async function findElsewhere({ files }: Repository, seen: Set<string>): Promise<string[]> {
  const candidates = files.paths
    .filter((path) => RULES_PATH.test(path) && !IN_SKILLS_FOLDER.test(path))
    .sort((one, other) => one.split('/').length - other.split('/').length);
  const paths: string[] = [];
  for (const path of candidates) {
    const { kind, real } = await files.find(path);
    if (real === undefined || kind === 'folder' || seen.has(real)) continue;
    seen.add(real);
    if (paths.push(path) > MAX_NAMED) break;
  }
  return paths;
}

function namesOf(paths: string[]): Rules['unread'] {
  if (paths.length === 0) return undefined;
  return { paths: paths.slice(0, MAX_NAMED), ...(paths.length > MAX_NAMED && { more: true }) };
}
