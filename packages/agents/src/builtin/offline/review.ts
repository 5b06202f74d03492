import { codeOf, messageOf } from '@farero/base';
import type { Turn } from '../shared/turn.ts';
import type { Change } from './change.ts';
import type { Hit } from './checks/hit.ts';
import { recordFindings } from './findings.ts';
import { PASSES, type Pass, type PassName } from './passes.ts';
import { readAfter, readBefore, type ChangedFile } from './changed-file.ts';
import { escapeText, type Finding, type Review } from './report.ts';

export async function review(turn: Turn, change: Change, name: PassName): Promise<Review> {
  const pass = PASSES[name];
  const findings: (Finding & { file: string })[] = [];
  const gaps: string[] = [];
  await turn.showAsToolCall({ title: pass.title, kind: 'read' }, async () => {
    for (const file of change.files) {
      turn.signal.throwIfAborted();
      const path = escapeText(file.path.toString());
      try {
        for (const { rule, line } of await reviewFile(change.root, file, pass))
          findings.push({ rule, path, line, file: file.path.toString() });
      } catch (error) {
        gaps.push(`\`${path}\` was not checked: ${escapeText(codeOf(error) ?? messageOf(error))}.`);
      }
    }
    return { files: change.files.length, findings: findings.length };
  });
  return { findings, gaps: [...gaps, ...(await recordFindings(turn, findings))] };
}

async function reviewFile(root: string, file: ChangedFile, pass: Pass): Promise<Hit[]> {
  const after = await readAfter(root, file);
  if (after === undefined) return [];
  const path = file.path.toString();
  const hits = pass.scan(path, after);
  // Most files have no hit, and so cost no git process.
  const before = hits.length === 0 ? undefined : await readBefore(root, file);
  return before === undefined ? hits : pass.keepNew(hits, { path, before, after });
}
