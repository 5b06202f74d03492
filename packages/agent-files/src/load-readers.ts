/** The YAML and TOML parsers are large, so they load only when there is an agent file to read. */
export function loadReaders(): Promise<typeof import('./read-agent.ts')> {
  return import('./read-agent.ts');
}

/** As `loadReaders`, for the frontmatter of a rule or a skill. */
export function loadMarkdown(): Promise<typeof import('./markdown.ts')> {
  return import('./markdown.ts');
}
