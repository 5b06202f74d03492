import type { ReactNode } from 'react';
import { SLOW, useRead } from '../api.ts';
import { Badge } from '../parts/badges.tsx';
import { Card, Table } from '../parts/layout.tsx';
import { Loaded } from '../parts/states.tsx';

const TONES = { ok: 'good', failed: 'bad', skipped: 'plain' } as const;

export function Verification({ run }: { run: string }): ReactNode {
  return (
    <Loaded query={useRead('verify', { run }, { ...SLOW, gcTime: 0 })}>
      {({ verified, checks }) => (
        <Card title={verified ? 'The record holds together.' : 'The record does not verify.'}>
          <p className="muted">This detects edits, not a forgery of the whole record.</p>
          <Table
            head={['Check', 'Result', 'Found']}
            rows={checks.map(({ name, status, detail, problems }) => [
              name,
              <Badge tone={TONES[status]}>{status}</Badge>,
              <p className="lines">{[detail, ...problems].join('\n')}</p>,
            ])}
          />
        </Card>
      )}
    </Loaded>
  );
}
