import type { ReactNode } from 'react';

interface Titled {
  title: string;
  /** Put at the end of the title's line. */
  actions?: ReactNode;
  children?: ReactNode;
}

/** Its children are the line below the title. */
export function PageHead({ title, actions, children }: Titled): ReactNode {
  return (
    <header className="page-head">
      <title>{`${title} · farero`}</title>
      <div>
        <h1 title={title}>{title}</h1>
        <div className="row muted">{children}</div>
      </div>
      <div className="row">{actions}</div>
    </header>
  );
}

export function Card({ title, actions, children }: Titled): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** Labelled values, without those that are absent. */
export function Facts({
  of,
  className = 'facts',
}: {
  of: Record<string, ReactNode>;
  className?: string;
}): ReactNode {
  return (
    <dl className={className}>
      {Object.entries(of)
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

interface TableProps {
  head: string[];
  rows: ReactNode[][];
  /** For rows that can move: with a key for each, the focus moves with its row. */
  keys?: string[];
}

/** In a narrow window each row becomes a block, and each cell shows its heading. */
export function Table({ head, rows, keys }: TableProps): ReactNode {
  return (
    <table className="table">
      <thead>
        <tr>
          {head.map((title, index) => (
            <th key={index}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={keys?.[row] ?? row}>
            {cells.map((cell, column) => (
              <td key={column} data-label={head[column]}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Folded({ title, text }: { title: string; text: string | undefined }): ReactNode {
  if (!text) return null;
  return (
    <details>
      <summary>{title}</summary>
      <pre tabIndex={0}>{text}</pre>
    </details>
  );
}
