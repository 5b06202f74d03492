import path from 'node:path';
import { MAX_RULES_CHARS, RULES_FILES } from '@farero/agents';
import { headOf } from '@farero/base';
import { openCommit, topOf, type Workspace } from '@farero/sandbox';
import type { PlanRules } from '@farero/workflows';

const MAX_FILE_BYTES = 8 * 1024 * 1024;

/**
 * Pins the repository's rules as they are at `projectRef`, or else at the base of a named commit, so that a change
 * cannot instruct its own reviewers. Undefined if agents are to get those of the workspace.
 */
export async function pinRules(
  workspace: Workspace,
  projectRef: string | undefined,
): Promise<PlanRules | undefined> {
  if (projectRef === undefined && workspace.head === undefined) return undefined;
  const ref = projectRef ?? baseWithoutChange(workspace);
  if (ref === undefined) return { files: [] };
  const at = await openCommit(topOf(workspace), ref);
  const steps = path.relative(at.root, workspace.path).split(path.sep).filter(Boolean);
  const folders = ['', ...steps.map((_, depth) => steps.slice(0, depth + 1).join('/'))];
  const files: PlanRules['files'] = [];
  for (const folder of folders) {
    const found = await Promise.all(
      RULES_FILES.map(async (name) => {
        const bytes = await at.read(path.posix.join(folder, name), MAX_FILE_BYTES);
        if (typeof bytes === 'string') return [];
        // A little more than agents are given, which shows that there is more.
        return { folder, name, text: headOf(Buffer.from(bytes).toString(), MAX_RULES_CHARS + 10) };
      }),
    );
    files.push(...found.flat());
  }
  return { commit: at.commit, files };
}

/** The tip of a base that has merged the change has the change's rules. */
function baseWithoutChange({ base, baseReason, mergeBase }: Workspace): string | undefined {
  return baseReason === 'before-merge' ? mergeBase : base;
}
