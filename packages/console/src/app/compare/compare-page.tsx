import type { RunListing } from '@farero/sdk';
import { ArrowLeftRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { useRead, type Output } from '../api.ts';
import { StatusBadge } from '../parts/badges.tsx';
import { Card, Facts, PageHead } from '../parts/layout.tsx';
import { Loaded } from '../parts/states.tsx';
import { hasOutcome, Outcome } from '../run-list/outcome.tsx';
import { FinalReport } from '../runs/task-panel.tsx';
import { totalsOf } from '../runs/totals.ts';

type Difference = Output<'diff'>['differences'][number];

const PATCH_TONES: Record<string, string> = { '+': 'good', '-': 'bad', '@': 'muted' };

export function ComparePage(): ReactNode {
  const { before = '', after = '' } = useParams();
  // The clock of a running run moves on, even if the answer is the same.
  const diff = useRead('diff', { before, after }, { notifyOnChangeProps: 'all' });
  const swap = (
    <Link className="button" to={`/runs/${after}/against/${before}`}>
      <ArrowLeftRight /> Swap
    </Link>
  );
  return (
    <>
      <PageHead title="Two runs" actions={swap}>
        What differs in their plans, and in what came of them.
      </PageHead>
      <Loaded query={diff}>
        {({ runs, differences }) => (
          <>
            <div className="halves even">
              {runs.map((run, side) => (
                <Side key={side} run={run} />
              ))}
            </div>
            <Card title="Differences">
              {differences.length === 0 && <p className="muted">Nothing differs.</p>}
              {differences.map((difference, index) => (
                <Change key={index} difference={difference} runs={runs} />
              ))}
            </Card>
            <div className="halves even">
              {runs.map(({ id }, side) => (
                <Card key={side} title={`Report of ${id}`}>
                  <FinalReport run={id} />
                </Card>
              ))}
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}

function Side({ run }: { run: RunListing }): ReactNode {
  return (
    <Card title={`Run ${run.id}`} actions={<StatusBadge status={run.status} />}>
      <Facts
        of={{
          Title: <Link to={`/runs/${run.id}`}>{run.title}</Link>,
          About: run.context,
          Repository: run.repository,
          Template: run.workflow,
          Outcome: hasOutcome(run) && <Outcome run={run} />,
          ...totalsOf(run),
        }}
      />
    </Card>
  );
}

function Change({
  difference: { section, subject, before, after, patch },
  runs,
}: {
  difference: Difference;
  runs: RunListing[];
}): ReactNode {
  return (
    <div className="item difference">
      <div className="row">
        <h3>{subject}</h3> <small>{section}</small>
      </div>
      {patch === undefined ? (
        <div className="halves even">
          {[before, after].map((value, side) => (
            <div key={side} className="side">
              <small>{runs[side]?.id}</small> <code className="lines">{value ?? '–'}</code>
            </div>
          ))}
        </div>
      ) : (
        <pre className="patch" tabIndex={0}>
          {patch.split('\n').map((line, index) => (
            <span key={index} className={PATCH_TONES[line.charAt(0)]}>
              {line}
            </span>
          ))}
        </pre>
      )}
    </div>
  );
}
