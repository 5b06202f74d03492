import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from '@farero/sandbox';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { configuredHost, usualHost } from '../src/locate/host.ts';
import { locatePullRequest } from '../src/locate/locate-pull-request.ts';
import { readRemotes } from '../src/locate/remotes.ts';
import { findToken } from '../src/locate/token.ts';

/** As gh does, it prefers a variable to its stored login, whatever the host. */
const GH = `#!/bin/sh
token=\${GH_ENTERPRISE_TOKEN:-$GH_TOKEN}
[ -n "$token" ] && echo "$token" && exit
case "$3" in --hostname=github.com | --hostname=git.example.com) echo "stored-for-\${3#*=}" ;; *) exit 1 ;; esac
`;
const SSH = `#!/bin/sh\n[ "$2" = work ] && echo 'hostname github.com' || echo "hostname $2"\n`;

function setUp(settings: Record<string, string> = {}, variables = {}) {
  const [cwd, bin] = [emptyFolder(), emptyFolder()];
  symlinkSync(findProgram('git', process.env), path.join(bin, 'git'));
  writeFileSync(path.join(bin, 'gh'), GH, { mode: 0o755 });
  writeFileSync(path.join(bin, 'ssh'), SSH, { mode: 0o755 });
  const context = { cwd, env: { PATH: bin, HOME: cwd, ...variables } };
  for (const args of [['init'], ...Object.entries(settings).map((setting) => ['config', ...setting])])
    execFileSync('git', args, { ...context, stdio: 'pipe' });
  const locate = async (reference = '7') => {
    const { host, repository, number } = await locatePullRequest(
      reference,
      await readRemotes(context),
      context,
    );
    return `${host.api} ${repository} ${number}`;
  };
  return { context, locate };
}

test.each([
  'https://github.com/example/shop.js',
  'https://someone:secret@GitHub.com/example/shop.js.git/',
  'git@github.com:example/shop.js.git',
  'ssh://git@ssh.github.com:443/example/shop.js.git',
  'git://github.com/example/shop.js.git',
  'git@work:example/shop.js.git',
  'hub:example/shop.js',
])('the remote %s is on github.com', async (url) => {
  const { locate } = setUp({ 'remote.origin.url': url, 'url.https://github.com/.insteadOf': 'hub:' });
  expect(await locate()).toBe('https://api.github.com example/shop.js 7');
});

test("a fork's pull requests are upstream's, unless gh or Actions names a repository", async () => {
  const fork = {
    'remote.mirror.url': 'https://elsewhere.example/example/shop',
    'remote.origin.url': 'git@github.com:someone/shop.git',
    'remote.upstream.url': 'https://github.com/example/shop',
  };
  expect(await setUp(fork).locate('#7')).toContain(' example/shop 7');
  expect(await setUp({ ...fork, 'remote.origin.gh-resolved': 'base' }).locate()).toContain(' someone/shop ');
  expect(await setUp({ ...fork, 'remote.origin.gh-resolved': 'third/shop' }).locate()).toContain(
    ' third/shop ',
  );
  expect(await setUp(fork, { GITHUB_REPOSITORY: 'ci/shop' }).locate()).toContain(' ci/shop ');
});

test("another host is GitHub Enterprise only by GITHUB_API_URL or gh's login", async () => {
  const at = (host: string, variables = {}) =>
    setUp({ 'remote.origin.url': `git@${host}:example/shop` }, variables).locate();
  expect(await at('git.example.com')).toContain('https://git.example.com/api/v3 ');
  expect(await at('code.example', { GITHUB_API_URL: 'https://code.example:8443/api/v3/' })).toContain(
    'https://code.example:8443/api/v3 ',
  );
  expect(await at('example.ghe.com', { GITHUB_API_URL: 'https://api.example.ghe.com' })).toContain(
    'https://api.example.ghe.com ',
  );
  await expect(at('code.example', { GH_TOKEN: 'a', GH_ENTERPRISE_TOKEN: 'b' })).rejects.toMatchObject({
    code: 'not-github',
  });
});

test.each([
  '',
  '0',
  '7x',
  'topic',
  'https://github.com/example/shop/issues/7',
  'https://github.com/example/shop/pull/7x',
])('%j names no pull request', async (reference) => {
  await expect(setUp().locate(reference)).rejects.toMatchObject({ code: 'bad-pull-request' });
});

test('a token is found only for the host that it is for', async () => {
  const tokenFor = async (host: string, variables = {}) =>
    (await findToken(usualHost(host), setUp({}, variables).context))?.value;
  const both = { GH_TOKEN: 'first', GITHUB_TOKEN: 'second' };
  const enterprise = { ...both, GITHUB_API_URL: 'https://code.example/api/v3' };
  expect(await tokenFor('github.com', both)).toBe('first');
  expect(await tokenFor('github.com', { ...both, GH_TOKEN: '' })).toBe('second');
  expect(await tokenFor('github.com')).toBe('stored-for-github.com');
  expect(await tokenFor('code.example', both)).toBeUndefined();
  expect(await tokenFor('code.example', enterprise)).toBe('first');
  expect(await tokenFor('github.com', enterprise)).toBe('stored-for-github.com');
});

test('an API that would take the token in the clear is refused', () => {
  expect(() => configuredHost({ GITHUB_API_URL: 'http://code.example/api/v3' })).toThrow(
    'not an https address',
  );
});
