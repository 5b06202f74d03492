import { headOf } from '@farero/base';
import { keepPreviousData } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useRead, type Output } from '../api.ts';
import { StatusBadge } from '../parts/badges.tsx';
import { Pages } from '../parts/controls.tsx';
import { Folded } from '../parts/layout.tsx';
import { Loaded } from '../parts/states.tsx';

type Entry = Output<'transcript'>['entries'][number];

const TITLES = {
  instructions: 'Instructions',
  prompt: 'Was told',
  message: 'Said',
  thought: 'Thought',
  warning: 'Warning',
  stderr: 'Standard error',
  tool: 'Tool call',
  permission: 'Permission',
};

interface Props {
  run: string;
  task: string;
  isLive: boolean;
  isOnTemporal: boolean;
}

export function Transcript({ run, task, isLive, isOnTemporal }: Props): ReactNode {
  // With no page chosen, it follows the end, where a live task's running call is.
  const [page, setPage] = useState(isLive ? undefined : 0);
  const query = useRead(
    'transcript',
    { run, task, page },
    {
      // `isLive` is in the key, so that the last entries are fetched when the task ends.
      queryKey: ['transcript', run, task, page, isLive],
      refetchInterval: isLive && 1000,
      placeholderData: keepPreviousData,
    },
  );
  return (
    <Loaded query={query}>
      {({ entries, page, pages }) => (
        <>
          {entries.length === 0 && (
            <p className="muted">
              {isOnTemporal
                ? 'The transcript of a run on Temporal stays on its worker.'
                : `Nothing ${isLive ? 'has been said yet' : 'was said'}.`}
            </p>
          )}
          <ol className="transcript">
            {entries.map((entry, index) => (
              <li key={`${page} ${index} ${entry.at}`} className={entry.type}>
                <small>
                  {TITLES[entry.type]} · {new Date(entry.at).toLocaleTimeString()}
                  {entry.attempt > 1 && ` · attempt ${entry.attempt}`}{' '}
                  {entry.type === 'tool' && entry.status === 'running' && <StatusBadge status="running" />}
                </small>
                <Body entry={entry} />
              </li>
            ))}
          </ol>
          <Pages
            label="the transcript"
            value={page}
            count={pages}
            onChange={(next) => setPage(next === pages - 1 ? undefined : next)}
          />
        </>
      )}
    </Loaded>
  );
}

function Body({ entry }: { entry: Entry }): ReactNode {
  switch (entry.type) {
    case 'tool':
      return (
        <Folded
          title={entry.status === 'running' ? entry.title : `${entry.title} (${entry.status})`}
          text={[entry.input, entry.output].filter(Boolean).join('\n\n') || 'No details.'}
        />
      );
    case 'permission':
      return <p>{`${entry.granted ? 'Granted' : 'Refused'}: ${entry.title}`}</p>;
    case 'instructions':
    case 'thought':
    case 'stderr':
      return <Folded title={`${headOf(entry.text, 70)}…`} text={entry.text} />;
    case 'prompt':
    case 'message':
    case 'warning':
      return <p className="lines">{entry.text}</p>;
  }
}
