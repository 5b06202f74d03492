import { fileURLToPath } from 'node:url';

/**
 * A plugin that makes every module loaded from disk after it an empty one, except the provider `packages` that the
 * user named. At the first prompt opencode imports a repository's plugins, whatever its switches say.
 */
export function moduleGuard(cacheFolder: string, packages: string[]): string {
  const allowed = packages.map((name) =>
    name.startsWith('file://') ? fileURLToPath(name) : `${cacheFolder}/opencode/packages/${name}`,
  );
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
