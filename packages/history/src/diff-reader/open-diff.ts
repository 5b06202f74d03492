import { FareroError, groupBy } from '@farero/base';
import {
  compareKept,
  openCommittedFiles,
  openPresentFiles,
  readHead,
  topOf,
  type ComparedFile,
  type ReviewedFiles,
} from '@farero/sandbox';
import { hashText, type Store } from '@farero/store';
import { hasSharedWork, hasWriter, type Plan } from '@farero/workflows';
import { isSandboxed, recordOf } from '../checkout/checkout-record.ts';
import { readChanges } from '../checkout/read-changes.ts';
import type { FindingView, RunView } from '../run-view.ts';
import type { DiffFile, DiffReader } from './diff-view.ts';
import { FileDiff } from './file-diff.ts';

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
  const needsCheckout = of === 'reviewed' || findings.length > 0;
  if (needsCheckout) record.requireCheckout();
  const given = needsCheckout ? await openGivenFiles(plan) : undefined;
  const changed = given && of === 'reviewed' ? await given.files.listChanged() : made;
  const entries = await withFindings(changed, findings, given?.files);

  const byKey = new Map(entries.map((entry) => [keyOf(entry.file), entry]));
  // People page through one file at a time.
  let last: { key: string; diff: FileDiff } | undefined;
  return {
    of,
    uncommitted: of === 'reviewed' ? given?.uncommitted : undefined,
    isFinal: run.endedAt !== undefined && given?.uncommitted === undefined,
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

/** No copy is kept of uncommitted files that a run only read. The checkout stands in while it is on the same work. */
async function openGivenFiles(
  plan: Plan,
): Promise<Pick<DiffReader, 'uncommitted'> & { files: ReviewedFiles }> {
  const { workspace } = plan;
  const { commit } = workspace;
  if (commit !== undefined) {
    const files = openCommittedFiles(workspace, commit);
    if (!plan.uncommitted) return { files };
    const head = await readHead(workspace, topOf(workspace));
    if ('problem' in head || !head.containsCommit || head.branch !== workspace.branch)
      return { files, uncommitted: 'missing' };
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
  const take = (path = ''): FindingView[] => {
    const taken = byPath.get(path) ?? [];
    byPath.delete(path);
    return taken;
  };
  const entries = changed.map((file) => ({ file, findings: take(file.path) }));
  for (const entry of entries) entry.findings.push(...take(entry.file.renamedFrom));
  for (const [path, findings] of byPath) {
    const version = await given?.find(path);
    entries.push({ file: { path, before: version, after: version }, findings });
  }
  return entries.sort((a, b) => Number(b.findings.length > 0) - Number(a.findings.length > 0));
}

/** A path may not survive the way to a page and back, since its control characters are escaped. */
function keyOf({ branch, path }: BranchFile): string {
  return hashText(JSON.stringify([branch, path])).ref.digest.slice(0, 16);
}

function changeOf({ before, after, renamedFrom }: ComparedFile): DiffFile['change'] {
  if (before === after) return 'unchanged';
  if (before === undefined || after === undefined) return before ? 'deleted' : 'added';
  return renamedFrom === undefined ? 'modified' : 'renamed';
}
