// Seatbelt itself has never been run. These check what it would be given, on any platform.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { prepareSeatbelt } from '../src/confinement/seatbelt.ts';
import { inspectWorkspace, openScratch, UserEnvironment } from '../src/index.ts';
import { confine } from '../src/policy/confine.ts';
import { env, git, repository, temporaryFolder } from './support/files.ts';

const { platform } = process;
afterEach(() => void Object.defineProperty(process, 'platform', { value: platform }));

/** A writer's profile on macOS, with each parameter filled in. */
async function sealOnMacos(root, hosts = []) {
  const home = temporaryFolder({ 'bin/tool': '#!/bin/sh\n', '.ssh/key': '' });
  const user = new UserEnvironment(root, { HOME: home, PATH: `${home}/bin:${env.PATH}` });
  const view = { workspace: (await inspectWorkspace(root, { env })).workspace, access: 'write' };
  const scratch = await openScratch(join(temporaryFolder(), 'scratch'));
  onTestFinished(() => scratch.close());
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  const policy = { user, view, readable: [], writable: [], hidden: [], caches: {}, network: { hosts } };
  const sealed = await confine(policy, user.env, scratch);
  onTestFinished(() => sealed.confinement.network.close?.());
  const options = prepareSeatbelt(sealed.confinement);
  const paths = options.filter((word) => /^PATH\d+=/.test(word)).map((word) => word.replace(/^\w+=/, ''));
  const lines = options
    .at(-1)
    .replace(/\(param "PATH(\d+)"\)/g, (_, index) => paths[index])
    .split('\n');
  return { home, lines, env: sealed.env };
}

test('files are denied but for a list, and HOME, caches and temporary files are elsewhere', async () => {
  const root = repository();
  const { home, lines, env: inside } = await sealOnMacos(root);
  expect(lines).toContain('(deny file-read-data file-write*)');
  expect(lines.filter((line) => line.includes(`(subpath ${home}`))).toEqual([
    `(allow file-read-data (subpath ${home}/bin))`,
    `(deny file-write* (subpath ${home}/bin))`,
  ]);
  expect(lines).toContain(`(allow file-read-data (literal ${join(root, '..')}))`);
  const order = [`(allow file-write* (subpath ${root}))`, `(deny file-write* (subpath ${root}/.git))`];
  expect(lines.filter((line) => order.includes(line))).toEqual(order);

  for (const folder of [inside.HOME, inside.TMPDIR, inside.GOMODCACHE])
    expect(lines).toContain(`(allow file-write* (subpath ${folder}))`);
  expect(readFileSync(join(inside.HOME, 'bin/tool'), 'utf8')).toBe('#!/bin/sh\n');
  expect([inside.TMPPREFIX, inside.TMPDIR.length < 70]).toEqual([`${inside.TMPDIR}/zsh`, true]);
});

test('only the proxy and the allowed ports can be connected to', async () => {
  const { lines, env: inside } = await sealOnMacos(repository(), ['localhost:3000', 'example.test']);
  expect(lines).toContain('(deny network*)');
  expect(lines.filter((line) => line.includes('(remote ip'))).toEqual(
    [new URL(inside.HTTPS_PROXY).port, 3000].map(
      (port) => `(allow network-outbound (remote ip "localhost:${port}"))`,
    ),
  );
});

test("a repository's settings are hidden if they hold a login", async () => {
  const root = repository();
  const hidden = `(deny file-read-data (subpath ${root}/.git/config))`;
  git(root, 'remote', 'add', 'origin', 'https://example.test/app.git');
  expect((await sealOnMacos(root)).lines).not.toContain(hidden);
  Object.defineProperty(process, 'platform', { value: platform });
  git(root, 'remote', 'set-url', 'origin', 'https://token@example.test/app.git');
  expect((await sealOnMacos(root)).lines).toContain(hidden);
});
