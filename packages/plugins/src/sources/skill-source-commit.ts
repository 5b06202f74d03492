import { readFile } from 'node:fs/promises';
import { codeOf, replaceFile } from '@farero/base';
import { explainStoreFailure } from '@farero/store';

/** The commit that a stored revision's `skillSource` was last fetched at, if it has one. */
export async function skillSourceCommitOf(folder: string): Promise<string | undefined> {
  try {
    return await readFile(noteOf(folder), 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw explainStoreFailure(noteOf(folder), error);
  }
}

export async function saveSkillSourceCommit(folder: string, commit: string): Promise<void> {
  await replaceFile(noteOf(folder), Buffer.from(commit), 0o644).catch((error: unknown) => {
    throw explainStoreFailure(noteOf(folder), error);
  });
}

// Beside the revision and not in it, so that a commit that changes none of its files keeps its digest.
function noteOf(folder: string): string {
  return `${folder}.commit`;
}
