import path from 'node:path';
import {
  agentNameOf,
  CLIENT_NAMES,
  loadReaders,
  type AgentDefinition,
  type Client,
  type Read,
} from '@farero/agent-files';
import { decodeText, groupBy } from '@farero/base';
import type { LocalRole } from '@farero/roles';
import type { Home } from '../home.ts';
import { personalFolders, projectFolders, type AgentFolder, type FolderGroups } from './agent-folders.ts';
import type { Commit, Unread } from './readers.ts';
import type { SettingsKind } from './settings.ts';

/** The roles that the project's and the person's agent files define, by selector. */
export type AgentFiles = Record<SettingsKind, Record<string, LocalRole>>;

interface Found {
  folder: AgentFolder;
  file: string;
}

/**
 * Reads the agent files with these selectors, or else all. One that is broken gives a role with a `problem`. With a
 * `commit`, the project's are read from that.
 */
export async function loadAgentFiles(
  home: Home,
  cwd: string,
  { selectors, commit }: { selectors?: readonly string[]; commit?: Commit } = {},
): Promise<AgentFiles> {
  const levels: [SettingsKind, FolderGroups][] = [
    ['project', await projectFolders(cwd, home.folder, commit)],
    ['user', personalFolders],
  ];
  const loaded: AgentFiles = { project: {}, user: {} };
  for (const client of CLIENT_NAMES) {
    const wanted = selectors?.filter((selector) => selector.startsWith(`${client}/`));
    if (wanted?.length === 0) continue;
    const refusals: [SettingsKind, string, Unread][] = [];
    for (const [level, groupsOf] of levels) {
      for (const group of groupsOf(client)) {
        const { found, refused } = await listGroup(group);
        for (const [folder, why] of refused) refusals.push([level, folder, why]);
        for (const [name, sameNamed] of groupBy(found, ({ file }) => agentNameOf(client, file))) {
          const selector = `${client}/${String(name)}`;
          if (name === undefined || wanted?.includes(selector) === false) continue;
          loaded[level][selector] ??= await readSameNamed(client, sameNamed);
        }
      }
    }
    // A folder that was refused may hold a role that is missing. In a listing it stands under its own name.
    for (const [level, folder, why] of refusals) {
      for (const selector of wanted ?? [`${client}/${path.posix.basename(folder)}`])
        if (!(selector in loaded.project || selector in loaded.user))
          loaded[level][selector] = unread(folder, why);
    }
  }
  return loaded;
}

/** The files in these folders, and by their shown paths the folders that could not be listed. */
async function listGroup(group: AgentFolder[]): Promise<{ found: Found[]; refused: [string, Unread][] }> {
  const [found, refused]: [Found[], [string, Unread][]] = [[], []];
  for (const folder of group) {
    const listing = await folder.list();
    for (const file of listing.files.sort()) found.push({ folder, file });
    for (const [file, why] of listing.refused) refused.push([shownPath({ folder, file }), why]);
  }
  return { found, refused };
}

/** Adds agent files to the local roles of each settings file that is present. */
export function withAgentFiles<
  Files extends Partial<Record<SettingsKind, { roles?: Record<string, LocalRole> }>>,
>(settings: Files, files: AgentFiles): Files {
  const merged = (['user', 'project'] as const).flatMap((kind) => {
    const file = settings[kind];
    return file ? [[kind, { ...file, roles: { ...file.roles, ...files[kind] } }] as const] : [];
  });
  return { ...settings, ...Object.fromEntries(merged) };
}

export function toLocalRole(file: string, read: Read<AgentDefinition>): LocalRole {
  if (!read.ok) {
    const { line, message = '', fix = '' } = read.diagnostics[0] ?? {};
    return broken(file, `${line === undefined ? file : `${file}:${line}`}: ${message}`, fix);
  }
  const { models, ignored, ...definition } = read.value;
  return {
    ...definition,
    concurrent: definition.readOnly || undefined,
    agentFile: { path: file, models, ignored },
  };
}

/** Files with one name are one role if they say the same, as copies and links do. If they differ, no choice is safe. */
async function readSameNamed(client: Client, [first, ...others]: Found[]): Promise<LocalRole> {
  if (first === undefined) throw new Error('A name needs a file.');
  const role = await readRole(client, first);
  const meaningOf = ({ agentFile, ...rest }: LocalRole): string =>
    JSON.stringify([rest, agentFile?.models, agentFile?.problem]);
  for (const other of others) {
    if (meaningOf(await readRole(client, other)) === meaningOf(role)) continue;
    const [one, two] = [shownPath(first), shownPath(other)];
    return broken(one, `${one} and ${two} have the same name.`, 'Rename one of the two.');
  }
  return role;
}

async function readRole(client: Client, found: Found): Promise<LocalRole> {
  const file = shownPath(found);
  const content = await found.folder.read(found.file);
  if (!content.ok) return unread(file, content);
  const decoded = decodeText(content.bytes, file);
  return toLocalRole(
    file,
    decoded.ok ? (await loadReaders()).readAgent(client, decoded.text, file) : decoded,
  );
}

function shownPath({ folder, file }: Found): string {
  return path.posix.join(folder.shownAs, file);
}

function unread(file: string, { problem, fix }: Unread): LocalRole {
  return broken(file, `${file} ${problem}.`, fix);
}

function broken(file: string, message: string, hint: string): LocalRole {
  return { readOnly: true, agentFile: { path: file, models: [], ignored: [], problem: { message, hint } } };
}
