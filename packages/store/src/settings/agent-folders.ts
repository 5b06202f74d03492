import { readdir, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { CLIENTS, type Client } from '@farero/agent-files';
import { codeOf, isWithin } from '@farero/base';
import { findProjectFile, repositoryOf } from './locate.ts';
import {
  commitReader,
  isProjectReadable,
  OUTSIDE,
  readSmallFile,
  unreadable,
  type Commit,
  type Reader,
  type Unread,
} from './readers.ts';

const MAX_ENTRIES = 20_000;
const SKIPPED_FOLDERS = new Set(['.git', 'node_modules']);

/** A folder of agent files. Its `list` and `read` use paths from it. */
export interface AgentFolder {
  /** From the repository's top or from `~`, so that it is the same on every machine. */
  shownAs: string;
  list(): Promise<Listing>;
  read: Reader;
}

interface Listing {
  files: string[];
  /** The folders that could not be listed, by path. */
  refused: Map<string, Unread>;
}

/** A client's folders in groups. A name is looked up in each group in turn. */
export type FolderGroups = (client: Client) => AgentFolder[][];

/** The project's folders, from `cwd` up to the top. They are trusted as little as a project file. */
export async function projectFolders(cwd: string, hidden: string, commit?: Commit): Promise<FolderGroups> {
  const start = await realpath(cwd);
  const top =
    commit?.root ??
    (await repositoryOf(start)) ??
    path.dirname((await findProjectFile(start)) ?? `${start}/.`);
  const steps = path.relative(top, start).split(path.sep).filter(Boolean);
  const home = await realpath(homedir()).catch(() => undefined);
  const places = [...steps.map((_, up) => steps.slice(0, steps.length - up).join('/')), ''].filter(
    (place) => path.join(top, place) !== home,
  );
  const mayRead = (target: string): Promise<boolean> => isProjectReadable(top, target, hidden);
  const open = (client: Client, folder: string): AgentFolder =>
    commit ? inCommit(commit, folder) : onDisk(client, path.join(top, folder), folder, mayRead);
  return (client) =>
    places.map((place) =>
      CLIENTS[client].folders.map((folder) => open(client, path.posix.join(place, folder))),
    );
}

/** The person's own folders, whose links may lead anywhere. */
export const personalFolders: FolderGroups = (client) => {
  const home = homedir();
  const { folders, personal } = CLIENTS[client];
  const paths = personal?.(home, process.env) ?? folders.map((folder) => path.join(home, folder));
  const shown = (folder: string): string =>
    isWithin(home, folder) ? `~/${path.relative(home, folder)}` : folder;
  return [paths.map((folder) => onDisk(client, folder, shown(folder), () => Promise.resolve(true)))];
};

function inCommit(commit: Commit, folder: string): AgentFolder {
  return {
    shownAs: folder,
    list: async () => ({ files: await commit.list(folder), refused: new Map() }),
    read: commitReader(commit, folder),
  };
}

function onDisk(
  client: Client,
  folder: string,
  shownAs: string,
  mayRead: (target: string) => Promise<boolean>,
): AgentFolder {
  const read: Reader = async (name) => {
    const file = path.join(folder, name);
    // Otherwise a link could have any private file in the checkout sent to a model.
    if (!CLIENTS[client].ending.test(await realpath(file).catch(() => file)))
      return unreadable('is a link to another kind of file', 'Put the agent file in its place.');
    return readSmallFile(file, mayRead);
  };
  return { shownAs, list: () => listFolder(folder, mayRead), read };
}

/** Follows links to folders, and enters each folder once. */
async function listFolder(top: string, mayRead: (target: string) => Promise<boolean>): Promise<Listing> {
  const listing: Listing = { files: [], refused: new Map() };
  const [folders, entered] = [[''], new Set<string>()];
  for (const folder of folders) {
    try {
      const real = await realpath(path.join(top, folder));
      if (!(await mayRead(real))) listing.refused.set(folder, OUTSIDE);
      if (listing.refused.has(folder) || entered.has(real)) continue;
      entered.add(real);
      const entries = await readdir(real, { withFileTypes: true });
      if (listing.files.length + folders.length + entries.length > MAX_ENTRIES) {
        const tooMany = unreadable(
          `holds over ${MAX_ENTRIES} files and folders`,
          'Keep only agent files there.',
        );
        return { files: [], refused: new Map([['', tooMany]]) };
      }
      for (const entry of entries.filter(({ name }) => !SKIPPED_FOLDERS.has(name))) {
        const kind = entry.isSymbolicLink()
          ? await stat(path.join(real, entry.name)).catch(() => entry)
          : entry;
        (kind.isDirectory() ? folders : listing.files).push(path.posix.join(folder, entry.name));
      }
    } catch (error) {
      const code = codeOf(error);
      if (code === 'ENOENT' || code === 'ENOTDIR') continue;
      listing.refused.set(folder, unreadable(`cannot be listed (${String(code)})`, 'Check its permissions.'));
    }
  }
  return listing;
}
