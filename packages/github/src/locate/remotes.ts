import { execGit, hasGit } from '@farero/sandbox';
import { askProgram } from './ask-program.ts';
import { knownHost, type GitHubContext } from './host.ts';

/** A remote whose address has the form of one on GitHub. */
export interface Remote {
  name: string;
  /** As `GitHubHost.name`. */
  host: string;
  /** `OWNER/NAME`. */
  repository: string;
  /** What `gh repo set-default` chose: `base` for this remote's repository, or another one's `OWNER/NAME`. */
  resolved?: string;
}

export const REPOSITORY = /^\w[\w.-]*\/(?!\.\.?$)[\w.-]+$/;
/** In a fork, `origin` is the person's copy and `upstream` has the pull requests. */
const PREFERRED = ['upstream', 'github', 'origin'];

/** The remotes of the repository around `cwd`, the likeliest to have its pull requests first. */
export async function readRemotes(context: GitHubContext): Promise<Remote[]> {
  if (!hasGit(context.env)) return [];
  const [listed, settings] = await Promise.all([
    execGit(['remote', '--verbose'], context),
    execGit(['config', '--null', '--get-regexp', '^remote\\..*\\.(url|gh-resolved)$'], context),
  ]);
  const setting = (key: string): string | undefined =>
    settings.stdout
      .split('\0')
      .find((entry) => entry.startsWith(`${key}\n`))
      ?.slice(key.length + 1);

  const remotes: Remote[] = [];
  for (const [, name = '', rewritten = ''] of listed.stdout.matchAll(/^(\S+)\t(\S+) \(fetch\)/gm)) {
    // `insteadOf` may expand a short form into GitHub's address, or send GitHub's address to a mirror.
    const urls = new Set([rewritten, setting(`remote.${name}.url`) ?? rewritten]);
    const found = (await Promise.all([...urls].map((url) => parseAddress(url, context)))).flatMap(
      (one) => one ?? [],
    );
    const address = found.find(({ host }) => knownHost(host, context.env)) ?? found[0];
    if (address) remotes.push({ name, ...address, resolved: setting(`remote.${name}.gh-resolved`) });
  }
  return remotes.sort((a, b) => rank(a) - rank(b));
}

function rank({ name, resolved }: Remote): number {
  if (resolved !== undefined) return -1;
  return PREFERRED.includes(name) ? PREFERRED.indexOf(name) : PREFERRED.length;
}

async function parseAddress(
  address: string,
  context: GitHubContext,
): Promise<Pick<Remote, 'host' | 'repository'> | undefined> {
  const full = address.includes('://') ? address : address.replace(/^([^/:]+):\/?/, 'ssh://$1/');
  if (!URL.canParse(full)) return undefined;
  const url = new URL(full);
  const repository = url.pathname.slice(1).replace(/(\.git)?\/*$/, '');
  if (!REPOSITORY.test(repository) || !/^[\w[]/.test(url.host)) return undefined;
  const host = url.protocol.includes('ssh') ? await sshHost(url.hostname.toLowerCase(), context) : url.host;
  return { host: knownHost(host, context.env)?.name ?? host, repository };
}

/** People with two accounts name GitHub by an alias in their ssh settings. `ssh -G` reads those without connecting. */
async function sshHost(alias: string, context: GitHubContext): Promise<string> {
  const known = (name: string): string | undefined => knownHost(name, context.env, { isSsh: true })?.name;
  const direct = known(alias);
  if (direct !== undefined) return direct;
  const real =
    /^hostname (\S+)$/m.exec((await askProgram('ssh', ['-G', alias], context)) ?? '')?.[1] ?? alias;
  return known(real) ?? real;
}
