import type { RunStatus, Severity, TaskView } from '@farero/sdk';
import {
  Ban,
  Check,
  CircleDashed,
  Clock,
  Eye,
  LoaderCircle,
  Pause,
  Pencil,
  Unplug,
  X,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';

export type Status = RunStatus | TaskView['status'] | 'suspended';
export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

const STATUS_STYLES: Record<Status, [Tone, LucideIcon]> = {
  queued: ['plain', CircleDashed],
  running: ['busy', LoaderCircle],
  waiting: ['warn', Clock],
  paused: ['warn', Pause],
  suspended: ['warn', Pause],
  interrupted: ['bad', Unplug],
  completed: ['good', Check],
  failed: ['bad', X],
  cancelled: ['plain', Ban],
};

export const SEVERITY_TONES: Record<Severity, Tone> = {
  critical: 'bad',
  high: 'bad',
  medium: 'warn',
  low: 'plain',
};

export const toneOf = (status: Status): Tone => STATUS_STYLES[status][0];

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function StatusBadge({ status }: { status: Status }): ReactNode {
  const [tone, Icon] = STATUS_STYLES[status];
  return (
    <Badge tone={tone}>
      <Icon /> {status}
    </Badge>
  );
}

export function AccessBadge({ readOnly }: { readOnly: boolean }): ReactNode {
  return (
    <Badge tone={readOnly ? 'plain' : 'warn'}>
      {readOnly ? <Eye /> : <Pencil />} {readOnly ? 'read-only' : 'may write'}
    </Badge>
  );
}

export function Labels({ labels }: { labels: Record<string, string> }): ReactNode {
  return Object.entries(labels).map(([key, value]) => (
    <span key={key} className="badge plain label" title={`${key}=${value}`}>{`${key}=${value}`}</span>
  ));
}

export function VerdictBadge({ verdict }: { verdict: 'success' | 'failure' }): ReactNode {
  return <Badge tone={verdict === 'success' ? 'plain' : 'bad'}>verdict: {verdict}</Badge>;
}
