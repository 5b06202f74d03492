import { isSandboxed } from '@farero/history';
import { listContents, type Workspace } from '@farero/sandbox';
import { hashText } from '@farero/store';
import type { HostPort } from '../host/host-port.ts';

export type FileContents = Awaited<ReturnType<typeof listContents>>;

export function readContents(
  { engine, run }: Pick<HostPort, 'engine' | 'run'>,
  workspace: Workspace,
): Promise<FileContents> {
  return listContents(workspace, { sandboxed: isSandboxed(run.plan), exclude: [engine.home.folder] });
}

/** Equal for equal files, in any folder, and whether or not they have been staged or committed. */
export function digestOf(contents: FileContents): string {
  const lines = Array.from(contents, ([path, content]) => `${path}\0${content ?? ''}`);
  return hashText(lines.sort().join('\0')).ref.digest;
}

export function differingFiles(before: FileContents, after: FileContents): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
}
