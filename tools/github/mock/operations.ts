/** The requests that the mock answers, by their ids in GitHub's description. */
const PULL = '/repos/(?<repository>[^/]+/[^/]+)/pulls/(?<pull>[^/]+)';
const OPERATIONS = {
  'users/get-authenticated': 'GET /user',
  'git/get-blob': 'GET /repos/(?<repository>[^/]+/[^/]+)/git/blobs/(?<blob>[^/]+)',
  'pulls/get': `GET ${PULL}`,
  'pulls/list-files': `GET ${PULL}/files`,
  'pulls/list-reviews': `GET ${PULL}/reviews`,
  'pulls/create-review': `POST ${PULL}/reviews`,
};

export interface Operation {
  id: string;
  /** The values in its path. */
  values: { repository?: string; pull?: string; blob?: string };
}

export function findOperation(method: string, pathname: string): Operation | undefined {
  for (const [id, pattern] of Object.entries(OPERATIONS)) {
    const match = new RegExp(`^${pattern}$`).exec(`${method} ${pathname}`);
    if (match) return { id, values: { ...match.groups } };
  }
  return undefined;
}
