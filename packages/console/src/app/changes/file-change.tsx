import { figure } from '@farero/base';
import { placeWords, type DiffFile, type DiffPage, type FindingView } from '@farero/sdk';
import { keepPreviousData } from '@tanstack/react-query';
import { useCallback, useRef, useState, type ReactNode } from 'react';
import { SLOW, useRead } from '../api.ts';
import { Finding } from '../findings/finding.tsx';
import { Badge } from '../parts/badges.tsx';
import { Checkbox, Pages } from '../parts/controls.tsx';
import { Loaded } from '../parts/states.tsx';
import { DiffLines } from './diff-lines.tsx';

const CHANGE_TONES = {
  added: 'good',
  deleted: 'bad',
  modified: 'busy',
  renamed: 'busy',
  unchanged: 'plain',
  unknown: 'plain',
} as const;
const WITHHELD = {
  ignored: 'Git ignores this file, so it may hold secrets and is only named.',
  binary: 'This file is binary.',
  missing: 'This version of the file is not at hand.',
};

interface Props {
  run: string;
  file: DiffFile;
  /** The reading of the diff that listed the file. */
  reading: string;
  /** The finding to go to. */
  finding: string | undefined;
  tooLarge: string;
  /** Which of the run's branches has this change, if it has several. */
  source: string | undefined;
}

export function FileChange({ run, file, reading, finding, tooLarge, source }: Props): ReactNode {
  const { key, path, renamedFrom, change } = file;
  const [isNear, watch] = useIsNear();
  const [view, setView] = useState<{ page?: number; whole: boolean }>({ whole: false });
  const input = { run, reading, file: key, finding, ...view };
  const query = useRead('fileDiff', input, {
    ...SLOW,
    enabled: isNear || finding !== undefined,
    placeholderData: keepPreviousData,
    staleTime: 'static',
    gcTime: 0,
  });

  const hasJumped = useRef(false);
  const render = useCallback(
    (shown: FindingView, place?: ReactNode): ReactNode => {
      const jump = (element: HTMLElement | null): void => {
        if (element === null || hasJumped.current || shown.id !== finding) return;
        hasJumped.current = true;
        element.focus({ preventScroll: true });
        element.scrollIntoView({ block: 'center' });
      };
      return <Finding key={shown.id} ref={jump} finding={shown} place={place} />;
    },
    [finding],
  );

  const { data } = query;
  return (
    <section ref={watch} className="card file" aria-label={source ? `${path} on ${source}` : path}>
      <header>
        <h2>
          <code>{renamedFrom === undefined ? path : `${renamedFrom} → ${path}`}</code>{' '}
          {source && <small>{source}</small>}
        </h2>
        <div className="row">
          {data?.isFolded && (
            <Checkbox label="Whole file" value={view.whole} onChange={(whole) => setView({ whole })} />
          )}
          {data && <Counts page={data} />}
          <Badge tone={CHANGE_TONES[change]}>{change}</Badge>
        </div>
      </header>
      <Loaded query={query}>
        {({ withheld, notes, unplaced, hunks, page, pages }) => (
          <>
            {[...notes, ...(withheld ? [withheld === 'too-large' ? tooLarge : WITHHELD[withheld]] : [])].map(
              (note) => (
                <p key={note} className="muted">
                  {note}
                </p>
              ),
            )}
            {unplaced.map((one) =>
              render(one, <small>Raised at {placeWords(one)}, a line that is not in what is shown.</small>),
            )}
            <Pages
              label={path}
              value={page}
              count={pages}
              onChange={(next) => setView({ ...view, page: next })}
            />
            {hunks.length > 0 && <DiffLines hunks={hunks} renderFinding={render} />}
          </>
        )}
      </Loaded>
    </section>
  );
}

function Counts({ page: { added, removed } }: { page: DiffPage }): ReactNode {
  return (
    <small className="counts">
      {added > 0 && <span className="good">+{figure(added)}</span>}{' '}
      {removed > 0 && <span className="bad">−{figure(removed)}</span>}
    </small>
  );
}

/** Whether an element has come near the window. A file is read only then, so that long ones do not queue up. */
function useIsNear(): [boolean, (element: HTMLElement) => () => void] {
  const [isNear, setNear] = useState(false);
  const watch = useCallback((element: HTMLElement) => {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setNear(true),
      { rootMargin: '50%' },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [isNear, watch];
}
