import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { ApiError, StoppedError } from '../api.ts';
import { PAGE_HINTS, piecesOf } from './advice.ts';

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
      {/* The shell says once that the console has stopped. */}
      {!(query.error instanceof StoppedError) && <Failure error={query.error} />}
      {query.data !== undefined && children(query.data)}
    </>
  );
}

/** The one way to show an error. */
export function Failure({ error }: { error: Error | null | undefined }): ReactNode {
  if (!error) return null;
  const { code, hint, files = [] } = error instanceof ApiError ? error : {};
  return (
    <Notice tone="bad" message={<Advice text={error.message} />} hint={(code && PAGE_HINTS[code]) ?? hint}>
      {files.length > 0 && <pre tabIndex={0}>{files.join('\n')}</pre>}
    </Notice>
  );
}

/** The engine's warnings, each of which may end in advice. */
export function Warnings({ of }: { of: string[] | undefined }): ReactNode {
  return [...new Set(of)].map((text) => <Notice key={text} tone="warn" message={<Advice text={text} />} />);
}

interface NoticeProps {
  tone: 'bad' | 'warn' | 'good';
  message: ReactNode;
  /** The engine's advice. */
  hint?: string;
  children?: ReactNode;
}

const NOTICE_ROLES = { bad: 'alert', warn: 'note', good: 'status' };

export function Notice({ tone, message, hint, children }: NoticeProps): ReactNode {
  return (
    <div className={`notice ${tone}`} role={NOTICE_ROLES[tone]}>
      {tone === 'good' ? <CircleCheck /> : <CircleAlert />}
      <div className="stack">
        <p>{message}</p>
        {hint && (
          <p className="muted">
            <Advice text={hint} />
          </p>
        )}
        {children}
      </div>
    </div>
  );
}

/** A text of the engine's, with the page's own controls in place of commands and flags. */
function Advice({ text }: { text: string }): ReactNode {
  return piecesOf(text).map((piece, index) => {
    if (typeof piece === 'string') return piece;
    return 'command' in piece ? (
      <code key={index}>{piece.command}</code>
    ) : (
      <Link key={index} to={piece.to}>
        {piece.label}
      </Link>
    );
  });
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
