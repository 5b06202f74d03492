export const repositories = `
  CREATE INDEX runs_by_repository ON runs (repository);
`;
