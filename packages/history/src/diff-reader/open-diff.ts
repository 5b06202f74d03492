import { existsSync } from 'node:fs';
import { FareroError, groupBy } from '@farero/base';
import {
  compareKept,
  openCommittedFiles,
  openPresentFiles,
  readPosition,
  topOf,
  type ComparedFile,
  type ReviewedFiles,
} from '@farero/sandbox';
import { hashText, type Home, type Store } from '@farero/store';
import { hasSharedWork, hasWriter } from '@farero/workflows';
import { isSandboxed, recordOf } from '../checkout/checkout-record.ts';
import { readChanges } from '../checkout/read-changes.ts';
import type { FindingView, RunView } from '../run-view.ts';
import type { DiffFile, DiffReader } from './diff-view.ts';
import { FileDiff } from './file-diff.ts';
import { openKeptUncommitted } from './kept-uncommitted.ts';

type BranchFile = ComparedFile & Pick<DiffFile, 'branch'>;

/** `mask` hides the secrets in a line. */
export async function openDiff(
  store: Store,
  run: RunView,
  mask: (line: string) => string,
): Promise<DiffReader> {
  const { plan } = run;
  const record = recordOf(store.home, run.id, plan);
  const { parts, unkept } = await readChanges(record, run);
  const made = parts.flatMap(({ branch, changes }) =>
    compareKept(record, changes).map((file) => ({ ...file, branch })),
  );
  const of = made.length + unkept.length === 0 && isReview(run) ? 'reviewed' : 'made';
  // A duplicate shows in who raised the finding that it repeats.
  const findings = run.findings.filter(({ status }) => status !== 'duplicate');
  if (of === 'reviewed') record.requireCheckout();
  // What a run changed in place is kept with the run, and is shown even if the checkout has gone.
  const needsFiles = of === 'reviewed' || (findings.length > 0 && existsSync(record.git.cwd));
  const given = needsFiles ? await openGivenFiles(store.home, run) : undefined;
  const changed = given && of === 'reviewed' ? await given.files.listChanged() : made;
  const entries = await withFindings(changed, findings, given?.files);

  const byKey = new Map(entries.map((entry, index) => [keyOf(entry.file, index), entry]));
  // People page through one file at a time.
  let last: { key: string; diff: FileDiff } | undefined;
  return {
    of,
    uncommitted: of === 'reviewed' ? given?.uncommitted : undefined,
    isFinal: run.endedAt !== undefined && (given?.uncommitted ?? 'kept') === 'kept',
    unkept,
    files: [...byKey].map(([key, { file, findings }]) => {
      const { path, renamedFrom, branch } = file;
      return {
        key,
        path,
        renamedFrom,
        branch,
        change: changeOf(file),
        findings: findings.map(({ id }) => id),
      };
    }),
    read: async (key, request) => {
      const entry = byKey.get(key);
      if (entry === undefined) {
        const hint = 'Reload the page.';
        throw new FareroError('usage', 'bad-value', 'That file is no longer among the changes.', { hint });
      }
      const diff = last?.key === key ? last.diff : await FileDiff.read(record, entry.file, entry.findings);
      last = { key, diff };
      return diff.page(request, mask);
    },
  };
}

/** Whether its findings are about the files that it was given, and not about work that is still in its clone. */
function isReview({ plan, findings, endedAt }: RunView): boolean {
  if (!plan.findings || (hasSharedWork(plan) && endedAt === undefined)) return false;
  return !hasWriter(plan) || plan.template.needsChange === true || findings.length > 0;
}

/** A run with a writer, or of an earlier release, has no copy of its uncommitted files. The checkout stands in until HEAD moves. */
async function openGivenFiles(
  home: Home,
  { id, plan }: RunView,
): Promise<Pick<DiffReader, 'uncommitted'> & { files: ReviewedFiles }> {
  const kept = await openKeptUncommitted(home, id, plan);
  if (kept) return { files: kept, uncommitted: 'kept' };
  const { workspace } = plan;
  const { commit } = workspace;
  if (commit !== undefined) {
    const files = openCommittedFiles(workspace, commit);
    if (!plan.uncommitted) return { files };
    const head = await readPosition({ cwd: topOf(workspace), env: process.env });
    if (head.commit !== commit || head.branch !== workspace.branch) return { files, uncommitted: 'missing' };
  }
  return { files: await openPresentFiles(workspace, isSandboxed(plan)), uncommitted: 'now' };
}

/** Gives each finding to its file, and adds the unchanged files that have one. */
async function withFindings(
  changed: BranchFile[],
  findings: FindingView[],
  given: ReviewedFiles | undefined,
): Promise<{ file: BranchFile; findings: FindingView[] }[]> {
  const byPath = groupBy(findings, ({ file }) => file);
  // Several branches can change one file, and a finding does not say which of them it is about.
  const entries = changed.map((file) => ({
    file,
    findings: [file.path, file.renamedFrom].flatMap((path) => byPath.get(path ?? '') ?? []),
  }));
  for (const { path, renamedFrom = path } of changed)
    for (const name of [path, renamedFrom]) byPath.delete(name);
  for (const [path, findings] of byPath) {
    const version = await given?.find(path);
    entries.push({ file: { path, before: version, after: version }, findings });
  }
  return entries.sort((a, b) => Number(b.findings.length > 0) - Number(a.findings.length > 0));
}

/** A path alone would not do: two names that are not UTF-8 can read alike, and a page escapes control characters. */
function keyOf({ path }: BranchFile, index: number): string {
  return `${index}-${hashText(path).ref.digest.slice(0, 12)}`;
}

function changeOf({ before, after, renamedFrom }: ComparedFile): DiffFile['change'] {
  if (before === after) return before ? 'unchanged' : 'unknown';
  if (before === undefined || after === undefined) return before ? 'deleted' : 'added';
  return renamedFrom === undefined ? 'modified' : 'renamed';
}
