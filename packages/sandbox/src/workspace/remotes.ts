import type { GitSetting } from '../git/settings.ts';

export interface KnownRemote {
  name: string;
  /** On a `service` or in a `bare` repository, HEAD is the default branch. In a `checkout` it is any branch. */
  kind: 'service' | 'bare' | 'checkout';
  /** False in a single-branch clone. */
  fetchesAll: boolean;
}

export const USUAL_REMOTES = ['origin', 'upstream'];

/** The remotes that have an address: `origin`, `upstream`, then the rest by name. */
export function remotesOf(settings: GitSetting[]): KnownRemote[] {
  const valuesOf = (key: string): string[] =>
    settings.filter((setting) => setting.key === key).map(({ value }) => value);
  const names = new Set(settings.flatMap(({ key }) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []).sort());
  return [...new Set([...USUAL_REMOTES.filter((name) => names.has(name)), ...names])].map((name) => ({
    name,
    kind: kindOf(valuesOf(`remote.${name}.url`)[0] ?? ''),
    fetchesAll: valuesOf(`remote.${name}.fetch`).some((refspec) => /^\+?refs\/heads\/\*:/.test(refspec)),
  }));
}

/** Judged by the address alone, since planning contacts no remote. */
function kindOf(url: string): KnownRemote['kind'] {
  if (/^((https?|git):\/\/|(ssh:\/\/)?git@)/.test(url)) return 'service';
  return /[^/]\.git\/?$/.test(url) ? 'bare' : 'checkout';
}
