// A copy of the uncommitted files that a review was given, since the person goes on to edit or commit them.
import { byPath } from '../checkout/entries.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import { presentVersion, type ComparedFile, type Version } from './compared-file.ts';
import { openCommittedFiles, openPresentFiles, type ReviewedFiles } from './reviewed-files.ts';

const MAX_TOTAL_BYTES = 64 * 1024 * 1024;

interface SavedVersion {
  kind: Version['kind'];
  content: { base64: string } | 'too-large' | 'missing';
}

/** A file that differs from HEAD, as plain data. One with no `after` was deleted. */
export interface UncommittedFile extends Pick<ComparedFile, 'path' | 'renamedFrom'> {
  after?: SavedVersion;
}

export async function readUncommittedFiles(
  workspace: Workspace,
  sandboxed: boolean,
  maxFileBytes: number,
): Promise<UncommittedFile[]> {
  const present = await openPresentFiles({ ...workspace, mergeBase: undefined }, sandboxed);
  const files: UncommittedFile[] = [];
  let room = MAX_TOTAL_BYTES;
  const save = async (path: string, listed: Version): Promise<SavedVersion> => {
    // A staged file is read from the disk too, which starts no git process.
    const version = listed.kind === 'submodule' ? listed : (presentVersion(topOf(workspace), path) ?? listed);
    const bytes = await version.read(Math.min(maxFileBytes, room)).catch(() => 'missing' as const);
    if (typeof bytes === 'string') return { kind: version.kind, content: bytes };
    room = Math.max(0, room - bytes.length);
    return { kind: version.kind, content: { base64: bytes.toString('base64') } };
  };
  for (const { path, renamedFrom, after } of await present.listChanged())
    files.push({ path, renamedFrom, after: after && (await save(path, after)) });
  return files;
}

/** The files of the workspace's commit, with `uncommitted` on top. */
export function openWithUncommitted(workspace: Workspace, uncommitted: UncommittedFile[]): ReviewedFiles {
  const committed =
    workspace.commit === undefined ? undefined : openCommittedFiles(workspace, workspace.commit);
  return {
    async listChanged() {
      const files = new Map((await committed?.listChanged())?.map((file) => [file.path, file]));
      for (const { path, renamedFrom: atHead = path, after } of uncommitted) {
        const { before, renamedFrom = atHead } = files.get(atHead) ?? {
          before: await committed?.find(atHead),
        };
        files.delete(atHead);
        const isRenamed = before !== undefined && renamedFrom !== path;
        const names = after ? { path, ...(isRenamed && { renamedFrom }) } : { path: renamedFrom };
        if (before ?? after)
          files.set(names.path, { ...names, before, after: after && restore(after), isConverted: true });
      }
      return [...files.values()].sort(byPath);
    },
    // Each uncommitted file is among the changed ones.
    find: async (path) => committed?.find(path),
  };
}

function restore({ kind, content }: SavedVersion): Version {
  return {
    kind,
    read: () =>
      Promise.resolve(typeof content === 'string' ? content : Buffer.from(content.base64, 'base64')),
  };
}
