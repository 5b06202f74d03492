import { readFile } from 'node:fs/promises';
import { codeOf, replaceFile } from '@farero/base';
import { explainStoreFailure } from '@farero/store';

/** The commit that a stored revision's `skillSource` was last fetched at, if it has one. */
export async function readSkillSourceCommit(folder: string): Promise<string | undefined> {
  try {
    return await readFile(commitFile(folder), 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw explainStoreFailure(commitFile(folder), error);
  }
}

export async function saveSkillSourceCommit(folder: string, commit: string): Promise<void> {
  await replaceFile(commitFile(folder), Buffer.from(commit), 0o644).catch((error: unknown) => {
    throw explainStoreFailure(commitFile(folder), error);
  });
}

// The file is outside the revision, so that a new commit with the same files keeps the digest.
function commitFile(folder: string): string {
  return `${folder}.commit`;
}
