// In a run that has the tools for findings, the offline agent uses them as a model would.
import * as z from 'zod';
import { FINDINGS_HEADING } from '../../engine-tools.ts';
import { ToolError } from '../shared/tool-client.ts';
import type { Turn } from '../shared/turn.ts';
import { escapeText, MAX_FINDINGS_PER_RULE, type Finding } from './report.ts';
import { RULES } from './rules.ts';

const recorded = z.object({ finding: z.string(), file: z.string(), line: z.number(), title: z.string() });

export type Recorded = z.infer<typeof recorded>;

/** Records as many findings of each rule as a report lists. Gives a line for each that the engine refuses. */
export async function recordFindings(
  turn: Turn,
  findings: (Finding & { file: string })[],
): Promise<string[]> {
  if (findings.length === 0 || !(await turn.hasTool('report_finding'))) return [];
  const refusals: string[] = [];
  for (const { id, severity, title, advice: detail } of RULES) {
    for (const { file, path, line } of findings
      .filter(({ rule }) => rule === id)
      .slice(0, MAX_FINDINGS_PER_RULE)) {
      await turn
        .callTool('report_finding', { file, line, severity, title, detail })
        .catch((error: unknown) => {
          if (!(error instanceof ToolError)) throw error;
          refusals.push(`\`${path}:${line}\` was not recorded: ${escapeText(error.message)}`);
        });
    }
  }
  return refusals;
}

/** Splits what the root gets of a member into its findings and its own report. */
export function splitFindings(text: string): { recorded: Recorded[]; report: string } {
  if (!text.startsWith(`${FINDINGS_HEADING}\n`)) return { recorded: [], report: text };
  const [list = '', ...rest] = text.split('\n\n');
  const lines = list.split('\n').slice(1);
  return { recorded: lines.map((line) => recorded.parse(JSON.parse(line))), report: rest.join('\n\n') };
}

/** A rule's hit needs no second look, so it is confirmed. What a model found is left unconfirmed. */
export async function settleFindings(turn: Turn, findings: Recorded[]): Promise<void> {
  const firsts = new Map<string, string>();
  for (const { finding, file, line, title } of findings) {
    if (!RULES.some((rule) => rule.title === title)) continue;
    const key = `${title} ${line} ${file}`;
    const of = firsts.get(key);
    firsts.set(key, of ?? finding);
    await turn.callTool('settle_finding', { finding, verdict: of ? 'duplicate' : 'confirmed', of });
  }
}
