import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '../api.ts';

/** Renders a query's data once it has loaded. If a refetch fails, the old data stays beside the error. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (query.isPending) return <div className="loading" role="status" aria-label="Loading" />;
  return (
    <>
      <Failure error={query.error} />
      {query.data !== undefined && children(query.data)}
    </>
  );
}

export function Failure({ error }: { error: Error | null | undefined }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone="bad" message={error.message} hint={error instanceof ApiError ? error.hint : undefined} />
  );
}

interface NoticeProps {
  tone: 'bad' | 'warn';
  message: string;
  hint?: ReactNode;
}

export function Notice({ tone, message, hint }: NoticeProps): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'note'}>
      <CircleAlert />
      <div>
        <p>{message}</p>
        {hint && <div className="muted">{hint}</div>}
      </div>
    </div>
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <Inbox />
      <h2>{title}</h2>
      <p className="muted">{children}</p>
    </div>
  );
}

export function NoPackages({ title }: { title: string }): ReactNode {
  return (
    <Empty title={title}>
      Install a package with <code>farero plugins install SOURCE</code>, or write one with{' '}
      <code>farero plugins init DIR</code>.
    </Empty>
  );
}

export function Saved({ file }: { file: string | undefined }): ReactNode {
  if (file === undefined) return null;
  return (
    <p className="saved" role="status">
      Saved in {file}
    </p>
  );
}
