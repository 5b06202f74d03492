import type { RunListing } from '@farero/sdk';
import { Columns2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { Button } from '../parts/button.tsx';
import { useDraft } from '../parts/draft.ts';

type Tick = Pick<RunListing, 'id' | 'title' | 'startedAt'>;

export interface Ticks {
  runs: Tick[];
  /** A third tick takes the place of the first. */
  toggle: (run: Tick) => void;
}

/** The runs to compare. They last as long as the tab, whatever the filter or the page. */
export function useTicks(): Ticks {
  const [{ runs }, update] = useDraft('ticked runs', { runs: [] as Tick[] });
  const toggle = ({ id, title, startedAt }: Tick): void => {
    const others = runs.filter((run) => run.id !== id);
    const next = others.length < runs.length ? others : [...others, { id, title, startedAt }].slice(-2);
    update({ runs: next });
  };
  return { runs, toggle };
}

/** Names the ticked runs, since a filter or another page may hide their rows. */
export function TickedRuns({ runs, toggle }: Ticks): ReactNode {
  const navigate = useNavigate();
  const inOrder = runs.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
  const compare = (): void => void navigate(`/runs/${inOrder.map(({ id }) => id).join('/against/')}`);
  return (
    <section className="ticked" aria-label="Ticked runs">
      <div className="row">
        {inOrder.map((run) => (
          <Button key={run.id} title={run.title} onClick={() => toggle(run)}>
            <X aria-label="Untick" /> <code>{run.id}</code> <span>{run.title}</span>
          </Button>
        ))}
        {runs.length < 2 && (
          <span className="muted">
            {runs.length === 0 ? 'Tick two runs to compare them.' : 'Tick one more.'}
          </span>
        )}
      </div>
      <Button disabled={runs.length < 2} onClick={compare}>
        <Columns2 /> Compare
      </Button>
    </section>
  );
}
