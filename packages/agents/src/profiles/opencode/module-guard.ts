/**
 * A plugin that makes every module loaded from disk after it an empty one, except those of the provider's
 * package, which are in `allowed`. At the first prompt opencode imports a repository's plugins, whatever its switches say.
 */
export function moduleGuard(allowed: string[]): string {
  const exceptions = ['/$bunfs', ...allowed].map((start) => start.replace(/[^\w/]/g, '\\$&'));
  const filter = `^(?!(${exceptions.join('|')})([/@]|$))/`;
  return `
export const guard = async () => {
  const filter = new RegExp(${JSON.stringify(filter)});
  Bun.plugin({ name: 'farero', setup: (build) => build.onLoad({ filter }, () => ({ contents: '', loader: 'js' })) });
  return {};
};
`;
}
