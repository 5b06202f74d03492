import { nameSome, plural } from '@farero/base';
import { keepPreviousData } from '@tanstack/react-query';
import { Download, RefreshCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { SLOW, useRead, type Output } from '../api.ts';
import { useAddressState } from '../parts/address-state.ts';
import { Button } from '../parts/button.tsx';
import { Pages } from '../parts/controls.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { FileChange } from './file-change.tsx';
import { Work } from './work.tsx';

type Listing = Output<'changes'>;

export function Changes({ run }: { run: RunOutline }): ReactNode {
  const [{ finding }] = useAddressState();
  const [{ filter, page }, setView] = useState<{ filter: string; page?: number }>({ filter: '' });
  const [askedAt, setAskedAt] = useState(Date.now);
  // Reading a checkout is too slow to poll, so a run that is going is read again when it has got somewhere.
  const progress = [run.status, run.findings?.words, run.tasks.filter(({ endedAt }) => endedAt).length];
  const reading = [askedAt, ...progress].join();
  const query = useRead(
    'changes',
    { run: run.id, reading, filter, page, finding },
    { ...SLOW, staleTime: 'static', placeholderData: keepPreviousData, gcTime: 0 },
  );
  return (
    <>
      {run.plan.hasWriter && <Work run={run} />}
      <Loaded query={query}>
        {(listing) => {
          const { of, items, unkept, isFinal, changed } = listing;
          return (
            <>
              <div className="row wide">
                <p>{describe(run, listing)}</p>
                <div className="row last">
                  {(listing.pages > 1 || filter !== '') && (
                    <input
                      type="search"
                      aria-label="Find files"
                      placeholder="Find files"
                      value={filter}
                      onChange={({ target }) => setView({ filter: target.value })}
                    />
                  )}
                  {!isFinal && (
                    <Button disabled={query.isFetching} onClick={() => setAskedAt(Date.now())}>
                      <RefreshCw /> Read again
                    </Button>
                  )}
                  {of === 'made' && changed > 0 && (
                    <a className="button" href={`patch/${run.id}`} download>
                      <Download /> Download the patch
                    </a>
                  )}
                </div>
              </div>
              {unkept.length > 0 && (
                <Notice tone="warn" message={`Also changed, with no copy kept: ${nameSome(unkept)}`} />
              )}
              {items.length === 0 && filter !== '' && <p className="muted">No file matches.</p>}
              <div className="stack" aria-busy={query.isPlaceholderData}>
                {items.map((file) => (
                  <FileChange
                    key={file.key}
                    run={run.id}
                    file={file}
                    reading={listing.reading}
                    finding={file.findings.find((id) => id === finding)}
                    source={listing.sources > 1 ? (file.branch ?? 'the checkout') : undefined}
                    tooLarge={describeTooLarge(run, listing)}
                  />
                ))}
              </div>
              <Pages
                label="files"
                value={listing.page}
                count={listing.pages}
                onChange={(next) => setView({ filter, page: next })}
              />
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function describe(
  { endedAt, plan }: RunOutline,
  { of, changed, uncommitted, unkept, sources }: Listing,
): string {
  const files = plural(changed, 'file') + (sources > 1 ? `, counted for each of ${sources} places` : '');
  if (of === 'made') {
    if (endedAt === undefined && plan.worktree)
      return 'The work in its private clone is shown when the run has ended.';
    if (endedAt === undefined) return `The run has changed ${files} so far.`;
    if (plan.continues && plan.worktree)
      return `With the runs before it in its clone, the run changed ${files}.`;
    return changed + unkept.length === 0 ? 'The run changed no file.' : `The run changed ${files}.`;
  }
  const { base = '', commit, mergeBase = commit } = plan.workspace;
  // A pull request's base is named by its id.
  const from =
    /^([\da-f]{40,})?$/.test(base) || mergeBase !== plan.workspace.mergeBase ? mergeBase?.slice(0, 12) : base;
  const notes = {
    kept: ' Uncommitted files are shown as they were then.',
    now: ' It read uncommitted files, so these are the files of your checkout as they are now, with any edits since.',
    missing: ' The uncommitted files that it also read are not shown, since the checkout has moved on.',
  };
  return `The change that the run reviewed: ${files}${from ? ` against ${from}` : ''}.${uncommitted ? notes[uncommitted] : ''}`;
}

function describeTooLarge({ plan }: RunOutline, { of, limits, uncommitted }: Listing): string {
  const { commit = '', mergeBase = commit } = plan.workspace;
  const ends = (uncommitted && uncommitted !== 'missing' ? [mergeBase] : [mergeBase, commit]).map((id) =>
    id.slice(0, 12),
  );
  const way =
    of === 'made' ? 'Download the patch to read it.' : `To get the patch: git diff ${ends.join(' ')}`;
  return `A file over ${limits.mebibytes} MiB or ${plural(limits.lines, 'line')} is not shown. ${way}`;
}
