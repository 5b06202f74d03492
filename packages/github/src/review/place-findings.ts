import { hasCode } from '@farero/base';
import type { FindingView, RunView } from '@farero/history';
import type { PullRequestApi } from '../api/pull-request-api.ts';
import type { ChangedFile } from '../api/replies.schema.ts';
import type { GitHubContext } from '../locate/host.ts';
import { DiffSide, type Placement } from './diff-side.ts';
import { wasReviewedAs } from './reviewed-version.ts';

/** GitHub publishes no limit, but large reviews time out and count against its rate limits. */
const MAX_COMMENTS = 50;
/** Each costs a request. */
const MAX_FILES_READ = 100;

type Place = (finding: FindingView) => Placement;

/** Finds lines in the diff for the first of `findings` that have one. A finding with no entry was not looked up. */
export async function placeFindings(
  run: RunView,
  findings: FindingView[],
  api: PullRequestApi,
  context: GitHubContext,
): Promise<Map<FindingView, Placement>> {
  const placements = new Map<FindingView, Placement>();
  const files = findings.length === 0 ? [] : ((await api.listFiles().catch(unreadable)) ?? []);
  const present = new Map(
    files.flatMap((file) => (file.status === 'removed' ? [] : [[file.filename, file]])),
  );
  const deleted = new Map(
    files.flatMap((file) =>
      ['removed', 'renamed'].includes(file.status) ? [[file.previous_filename ?? file.filename, file]] : [],
    ),
  );

  const opened = new Map<string, Place | undefined>();
  let comments = 0;
  for (const finding of findings) {
    const file = (finding.deleted ? deleted : present).get(finding.file);
    const key = `${finding.deleted ? 'LEFT' : 'RIGHT'} ${finding.file}`;
    if (file?.patch !== undefined && !opened.has(key) && opened.size < MAX_FILES_READ)
      opened.set(key, await openFile(run, finding, file, api, context));
    const placement = opened.get(key)?.(finding);
    if (placement !== undefined) placements.set(finding, placement);
    if (typeof placement === 'object' && ++comments === MAX_COMMENTS) break;
  }
  return placements;
}

async function openFile(
  run: RunView,
  { file, deleted }: FindingView,
  { filename: path, patch = '', sha, status }: ChangedFile,
  api: PullRequestApi,
  context: GitHubContext,
): Promise<Place | undefined> {
  if (sha === null) return undefined;
  const text = status === 'removed' ? '' : await api.readFile(sha).catch(unreadable);
  const side =
    text === undefined ? undefined : DiffSide.read(file, deleted ? 'LEFT' : 'RIGHT', { path, patch, text });
  if (side === undefined) return undefined;
  // Nothing can be suggested for deleted lines, so there a range only marks them.
  const isReviewed = deleted ?? (await wasReviewedAs(run, file, sha, context));
  return (finding) => side.place(finding, isReviewed);
}

/** Findings go in the body if the diff is too large to list, the file is a submodule, or the token may not read it. */
function unreadable(error: unknown): undefined {
  if (hasCode(error, 'unknown-pull-request', 'github-forbidden', 'github-rejected')) return undefined;
  throw error;
}
