// SARIF 2.1.0, as code-scanning services read it.
import { printableJson } from '@farero/base';
import { SEVERITIES, type Severity } from '@farero/workflows';
import { isFinishedReview, raisedByWords, standingFindings } from '../findings/finding-words.ts';
import { requireFindings } from '../findings/require-findings.ts';
import type { FindingView, RunView } from '../run-view.ts';

const LEVELS: Record<Severity, string> = { critical: 'error', high: 'error', medium: 'warning', low: 'note' };

/** Only the findings that stand are results, since services show every result as an open alert. */
export function sarifLog(run: RunView): string[] {
  const rules = SEVERITIES.map((id) => ({
    id,
    shortDescription: { text: `Review finding of ${id} severity` },
    defaultConfiguration: { level: LEVELS[id] },
  }));
  const seen = new Map<string, number>();
  const results = standingFindings(requireFindings(run)).map((finding) => {
    // Findings on one line share a fingerprint, and a service would merge them.
    const ordinal = (seen.get(finding.fingerprint) ?? 0) + 1;
    seen.set(finding.fingerprint, ordinal);
    return resultOf(finding, `${finding.fingerprint}:${ordinal}`);
  });
  const { workflow, engineVersion: version, workspace } = run.plan;
  const sarifRun = {
    tool: { driver: { name: 'farero', version, rules } },
    invocations: [
      { executionSuccessful: isFinishedReview(run), startTimeUtc: run.startedAt, endTimeUtc: run.endedAt },
    ],
    properties: { run: run.id, workflow, commit: workspace.commit },
    results,
  };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [sarifRun],
  };
  return [printableJson(log, true), '\n'];
}

function resultOf(finding: FindingView, fingerprint: string): object {
  const { id, file, line, endLine, deleted, severity, title, detail, suggestion, status, raisedBy } = finding;
  const text = [title, detail, `Raised by ${raisedByWords(finding)}; ${status}.`].join('\n\n');
  const uri = file.split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: severity,
    level: LEVELS[severity],
    message: { text: plainMessage(text) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
          region: { startLine: line, endLine },
        },
      },
    ],
    partialFingerprints: { 'farero/v1': fingerprint },
    properties: { id, status, raisedBy, suggestion, deleted },
  };
}

/** In a SARIF message, brackets make a link and braces a placeholder. */
function plainMessage(text: string): string {
  return text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
}
