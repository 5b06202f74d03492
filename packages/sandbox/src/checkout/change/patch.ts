import { isUtf8 } from 'node:buffer';
import { writeFile } from 'node:fs/promises';
import { gitLines, gitValue, runGit, runRaw, withVariables, type Git } from '../../git/git.ts';
import { statsOf } from '../../paths.ts';
import { toText } from '../../raw-paths.ts';
import { byPath, isFileChange, kindOf, type Change, type Entry } from '../entries.ts';
import type { CheckoutRecord } from '../record.ts';
import { describeChange, type ChangedFile } from './list-changes.ts';

/** The patch is held in memory. */
const MAX_PATCHED_BYTES = 128 * 1024 * 1024;
const IN_GIT_DIR = /(^|\/)\.git(\/|$)/i;

export interface PatchedFile extends ChangedFile {
  /** False for a file that is only named: an ignored one, since it may hold secrets, or one that is too large. */
  inPatch: boolean;
  /** Absent unless it is text, and in the patch. */
  lines?: { added: number; removed: number };
}

/** A patch that `git apply` takes. */
export async function makePatch(
  record: CheckoutRecord,
  changes: Change[],
): Promise<{ files: PatchedFile[]; patch: string }> {
  const files = changes.filter(isFileChange).sort(byPath);
  const patched = choosePatched(record, files);
  const { patch, lines } =
    patched.size === 0
      ? { patch: '', lines: undefined }
      : await record.withScratch((cwd) => diff(record, cwd, [...patched]));
  return {
    patch,
    files: files.map((change) => ({
      ...describeChange(change),
      inPatch: patched.has(change),
      lines: lines?.get(change.path),
    })),
  };
}

function choosePatched({ blobs }: CheckoutRecord, changes: Change[]): Set<Change> {
  const bytesOf = (entry?: Entry): number =>
    entry?.digest ? (statsOf(blobs.fileOf(entry.digest))?.size ?? 0) : 0;
  const sized = changes
    .filter(({ path, ignored }) => !ignored && !IN_GIT_DIR.test(path))
    .filter(({ before, after }) => ![before, after].map(kindOf).includes('other'))
    .map((change) => ({ change, bytes: bytesOf(change.before) + bytesOf(change.after) }))
    .sort((one, other) => one.bytes - other.bytes);
  let room = MAX_PATCHED_BYTES;
  return new Set(sized.filter(({ bytes }) => (room -= bytes) >= 0).map(({ change }) => change));
}

/** Diffs in a new repository, so that none of the person's settings or filters changes the patch. */
async function diff(
  record: CheckoutRecord,
  cwd: string,
  changes: Change[],
): Promise<{ patch: string; lines: Map<string, PatchedFile['lines']> }> {
  const variables = { GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' };
  const git: Git = {
    cwd,
    env: { PATH: record.git.env.PATH },
    variables,
    settings: [['core.protectNTFS', 'false']],
  };
  await runGit(git, ['init', '--quiet', '--bare', '--template=']);
  const trees = [
    await writeTree(record, git, changes, 'before'),
    await writeTree(record, git, changes, 'after'),
  ];

  const lines = new Map<string, PatchedFile['lines']>();
  for (const row of await runRaw(git, ['diff-tree', '-r', '-z', '--numstat', ...trees])) {
    const [, added, removed, path] = /^(\d+)\t(\d+)\t(.*)$/s.exec(row) ?? [];
    if (path !== undefined) lines.set(path, { added: Number(added), removed: Number(removed) });
  }
  const sectionsOf = async (settings: Git['settings']): Promise<string[]> => {
    const all = await runGit({ ...git, settings }, ['diff-tree', '-p', '--binary', ...trees], {
      encoding: 'latin1',
    });
    return all.split(/(?<=\n)(?=diff --git )/);
  };
  const isText = (section: string): boolean => isUtf8(Buffer.from(section, 'latin1'));
  const [sections, allBinary] = [await sectionsOf([]), `${cwd}/all-binary`];
  await writeFile(allBinary, '* -diff\n');
  // The patch is UTF-8, so text in another encoding goes into it as binary.
  const binary = sections.every(isText) ? [] : await sectionsOf([['core.attributesFile', allBinary]]);
  return {
    patch: toText(sections.map((section, at) => (isText(section) ? section : binary[at])).join('')),
    lines,
  };
}

async function writeTree(
  { blobs }: CheckoutRecord,
  git: Git,
  changes: Change[],
  side: 'before' | 'after',
): Promise<string> {
  const files = changes.flatMap(({ path, [side]: entry }) =>
    entry?.digest ? { path, ...entry, digest: entry.digest } : [],
  );
  const lines = files.map(({ digest }) => blobs.fileOf(digest));
  const ids = await gitLines(git, ['hash-object', '-w', '--no-filters', '--stdin-paths'], { lines });
  const modeOf = (entry: Entry): string =>
    kindOf(entry) === 'link' ? '120000' : entry.mode & 0o100 ? '100755' : '100644';
  const withIndex = withVariables(git, { GIT_INDEX_FILE: `${git.cwd}/index-${side}` });
  const rows = files.map((file, at) => `${modeOf(file)} ${ids[at] ?? ''}\t${file.path}`);
  await runRaw(withIndex, ['update-index', '-z', '--index-info'], rows);
  return gitValue(withIndex, ['write-tree']);
}
