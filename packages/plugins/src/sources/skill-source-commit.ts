/** The commit that a stored revision's `skillSource` was fetched at, if it has one. */
export function skillSourceCommitOf(_folder: string): Promise<string | undefined> {
  return Promise.resolve(undefined);
}
