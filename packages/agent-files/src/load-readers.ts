/** The YAML and TOML parsers are large, so they load only when there is an agent file to read. */
export function loadReaders(): Promise<typeof import('./read-agent.ts')> {
  return import('./read-agent.ts');
}
