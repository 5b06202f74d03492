import { FareroError, quote } from '@farero/base';
import {
  countWords,
  requireFindings,
  standingFindings,
  type FindingView,
  type RunView,
} from '@farero/history';
import { stands } from '@farero/workflows';

/** The findings that `names` give, such as `f2` or `2`, or else all that stand. The most serious come first. */
export function chooseFindings(run: RunView, names: string[]): FindingView[] {
  const findings = requireFindings(run);
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const named = new Set(names.map((name) => requireStanding(run.id, byId, name)));
  const chosen = standingFindings(named.size > 0 ? [...named] : findings);
  if (chosen.length > 0) return chosen;
  const message = `Run ${run.id} has nothing to fix. ${countWords(findings)}.`;
  throw new FareroError('refused', 'nothing-to-fix', message, {
    hint: `See how it ended: farero runs show ${run.id}. To have another change made: farero build TEXT`,
  });
}

function requireStanding(run: string, findings: Map<string, FindingView>, name: string): FindingView {
  const finding = findings.get(name.trim().replace(/^f?/i, 'f'));
  if (finding === undefined) {
    throw new FareroError('usage', 'unknown-finding', `Run ${run} has no finding ${quote(name)}.`, {
      hint: `Name each by its id, with spaces between them, as in f1 f3. See them: farero runs findings ${run}`,
    });
  }
  if (stands(finding)) return finding;
  const { id, status, of } = finding;
  const state = of === undefined ? `was settled as ${status}` : `is a duplicate of ${of}`;
  const hint =
    of === undefined
      ? 'To have the code changed all the same, describe the change: farero build TEXT'
      : `Name that one: farero runs fix ${run} ${of}`;
  throw new FareroError('refused', 'nothing-to-fix', `Finding ${id} of run ${run} ${state}.`, { hint });
}
