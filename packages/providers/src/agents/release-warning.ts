import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { knownAgentOf, type Provider } from '@farero/agents';
import { realPathOf } from '@farero/sandbox';

/**
 * Warns unless a provider runs the release that its profile is tested with. Another release may ignore the profile's
 * switches, such as those that turn off a repository's hooks.
 */
export async function releaseWarning(
  provider: Provider,
): Promise<{ detail: string; fix: string } | undefined> {
  const npm = knownAgentOf(provider)?.npm;
  if (npm === undefined) return undefined;
  const programs = provider.command.flatMap((word) =>
    path.isAbsolute(word) ? (realPathOf(word) ?? []) : [],
  );
  const [version] = (
    await Promise.all(programs.map((program) => findPackageVersion(program, npm.name)))
  ).flatMap((found) => found ?? []);
  if (version === npm.version) return undefined;
  return {
    detail: `Provider ${provider.name} runs ${version ?? 'an unknown release'} of ${npm.name}, and farero is tested with ${npm.version}.`,
    fix: `Use that one: farero providers add ${provider.name} --install`,
  };
}

/** The version of the npm package `name`, if `file` lies in it. */
async function findPackageVersion(file: string, name: string): Promise<string | undefined> {
  const folder = path.dirname(file);
  if (folder === file) return undefined;
  const manifest = await readFile(path.join(folder, 'package.json'), 'utf8')
    .then((text) => JSON.parse(text) as { name?: string; version?: string } | null)
    .catch(() => null);
  return manifest?.name === name ? manifest.version : findPackageVersion(folder, name);
}
