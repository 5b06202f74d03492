// Installs each toolchain from conda-forge, once.
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { toolchainsFolder } from './folders.ts';

const PREFIXES = {
  node: ['nodejs=24', 'pnpm=10'],
  rust: ['rust=1'],
  python: ['python=3.13', 'uv'],
  go: ['go-nocgo=1'],
};

const run = execa({ stdio: 'inherit' });
for (const [name, packages] of Object.entries(PREFIXES)) {
  const prefix = path.join(toolchainsFolder, name);
  const stamp = path.join(prefix, 'installed');
  if (existsSync(stamp) && (await readFile(stamp, 'utf8')) === packages.join(' ')) continue;
  await rm(prefix, { recursive: true, force: true });
  await run`micromamba create --quiet --yes --prefix ${prefix} --override-channels --channel conda-forge ${packages}`;
  if (name === 'go') {
    // Each test starts with this build cache. Compiling the standard library would be most of its time.
    const env = { GOCACHE: path.join(prefix, 'build-cache'), GOENV: 'off' };
    await run({ env, extendEnv: false })`${path.join(prefix, 'bin/go')} build testing/...`;
  }
  await writeFile(stamp, packages.join(' '));
}
