import type { RunRecords } from '@farero/history';
import { hashText, readEventsOfType, type Text } from '@farero/store';
import { ROOT_TASK, type FindingEvent } from '@farero/workflows';

/** A follow-up begins with a copy of the earlier run's findings, so its root can settle them by the ids that it knows. */
export function inheritFindings(earlier: RunRecords | undefined): {
  findings: FindingEvent[];
  texts: Text[];
} {
  if (!earlier?.plan.findings) return { findings: [], texts: [] };
  const { database, id } = earlier;
  const stored = [
    ...readEventsOfType(database, id, 'finding.reported'),
    ...readEventsOfType(database, id, 'finding.settled'),
  ];
  const findings = stored.map(({ seq: _seq, at: _at, ...event }) => ({ ...event, task: ROOT_TASK }));
  const refs = findings.flatMap((event) =>
    event.type === 'finding.reported' ? event.words : (event.reason ?? []),
  );
  return { findings, texts: refs.map(({ digest }) => hashText(earlier.text(digest))) };
}
