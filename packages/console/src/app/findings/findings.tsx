import { placeWords, stands } from '@farero/sdk';
import { keepPreviousData } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { RunOutline } from '../../server/outline.ts';
import { useAction, useRead } from '../api.ts';
import { Pages, toggled } from '../parts/controls.tsx';
import { useDraft } from '../parts/draft.ts';
import { Card } from '../parts/layout.tsx';
import { Loaded } from '../parts/states.tsx';
import { Finding } from './finding.tsx';
import { Fix } from './fix.tsx';
import { Post, PostOutcome } from './post.tsx';

export function Findings({ run }: { run: RunOutline & { version: string } }): ReactNode {
  const [page, setPage] = useState(0);
  const [{ ticked }, update] = useDraft(`findings ${run.id}`, { ticked: [] as string[] });
  const post = useAction('post');
  const query = useRead(
    'findings',
    { run: run.id, page },
    {
      queryKey: ['findings', run.version, page],
      refetchInterval: false,
      placeholderData: keepPreviousData,
      gcTime: 0,
    },
  );
  const hasEnded = run.endedAt !== undefined;
  const actions = hasEnded && (
    <div className="row">
      {Boolean(run.findings?.standing) && <Fix run={run} ticked={ticked} />}
      <Post run={run} post={post} />
    </div>
  );
  const tick = (id: string, isOn: boolean): void => update({ ticked: toggled(ticked, id, isOn) });
  return (
    <Card title="Findings" actions={actions}>
      <p className="muted">{describeCount(run)}</p>
      <PostOutcome post={post} />
      <Loaded query={query}>
        {({ items, page, pages }) => (
          <>
            {items.map((finding) => (
              <Finding
                key={finding.id}
                finding={finding}
                control={
                  hasEnded &&
                  stands(finding) && (
                    <input
                      type="checkbox"
                      aria-label={`Fix ${finding.id}`}
                      checked={ticked.includes(finding.id)}
                      onChange={({ target }) => tick(finding.id, target.checked)}
                    />
                  )
                }
                place={
                  <Link to={`?view=changes&finding=${finding.id}`}>
                    <code>{placeWords(finding)}</code>
                  </Link>
                }
              />
            ))}
            <Pages label="findings" value={page} count={pages} onChange={setPage} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

/** A bare "No finding stands" would make a review that stopped halfway look clean. */
function describeCount({ findings, endedAt }: RunOutline): string {
  const { words = '', isFinished } = findings ?? {};
  if (isFinished) return `${words}.`;
  return `${words}, but the run ${endedAt === undefined ? 'has not ended, so more may come' : 'did not finish its work'}.`;
}
