import { readFindings, type Database } from '@farero/store';
import { isAtLeast, originalsOf, type Plan } from '@farero/workflows';
import type { FindingView } from '../run-view.ts';

/** A run's findings, oldest first. Each duplicate adds its author and its severity to the finding that it repeats. */
export function readFindingViews(database: Database, run: string, plan: Plan): FindingView[] {
  if (!plan.findings) return [];
  const rows = readFindings(database, run);
  const views = rows.map(({ id, place, severity, words, status, of, reason, role, model }): FindingView => {
    const { fingerprint, ...lines } = place;
    return { id, fingerprint, ...lines, severity, ...words, status, of, reason, raisedBy: [{ role, model }] };
  });
  for (const [index, at] of originalsOf(rows).entries()) {
    const [row, original] = [rows[index], views[at]];
    if (row === undefined || original === undefined) continue;
    const { role, model, severity } = row;
    if (isAtLeast(severity, original.severity)) original.severity = severity;
    if (!original.raisedBy.some((known) => known.role === role && known.model === model))
      original.raisedBy.push({ role, model });
  }
  return views;
}
