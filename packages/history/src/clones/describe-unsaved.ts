import {
  findWrittenSince,
  topOf,
  type Parked,
  type PrivateClone,
  type Unsaved,
  type Workspace,
} from '@farero/sandbox';
import type { Work } from '@farero/workflows';
import { nameFiles } from '../work.ts';

export function unsavedInParked(workspace: PrivateClone, parked: Parked): Unsaved[] {
  const files = findWrittenSince(workspace, parked);
  return files.length > 0 ? [{ reason: 'Files were written after its task had ended.', files }] : [];
}

export function describeUnsaved(workspace: Workspace, unsaved: Unsaved[]): Work['unsaved'] {
  const reasons = unsaved.map(({ reason, files }) =>
    files.length > 0 ? `${reason.replace(/\.$/, '')}: ${nameFiles(files)}.` : reason,
  );
  return reasons.length > 0 ? { path: topOf(workspace), reason: reasons.join(' ') } : undefined;
}
