// Installs Node 24, the pinned agents and the browser server into the lab's own folder, apart from the project's dependencies.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { KNOWN_AGENTS } from '@farero/agents';
import { resolveHome } from '@farero/store';
import { execa } from 'execa';
import { installPinnedRelease } from '../../packages/providers/src/install/pinned-release.ts';
import { PLAYWRIGHT } from '../../packages/providers/src/browser/browser.ts';
import { labBrowser, labFolder, labNode, labNpmCache } from './folders.ts';
import { QWEN, qwenHome } from './qwen.ts';

const pins = Object.values(KNOWN_AGENTS).map(({ npm }) => `${npm.name}@${npm.version}`);
const stamp = path.join(labFolder, 'installed');
const run = execa({ cwd: labFolder, stdio: 'inherit' });

if (!existsSync(stamp) || (await readFile(stamp, 'utf8')) !== pins.join(' ')) {
  await mkdir(labFolder, { recursive: true });
  if (!existsSync(labNode)) {
    await run`micromamba create --quiet --yes --prefix ${labNode} --override-channels --channel conda-forge nodejs=24`;
  }
  await writeFile(path.join(labFolder, 'package.json'), '{}\n');
  const env = { PATH: `${path.join(labNode, 'bin')}${path.delimiter}${process.env.PATH ?? ''}` };
  await run({
    env,
  })`npm install --save-exact --no-audit --no-fund --prefix ${labFolder} --cache ${labNpmCache} ${pins}`;
  await writeFile(stamp, pins.join(' '));
}

await installPinnedRelease(resolveHome({ FARERO_HOME: labBrowser }), PLAYWRIGHT, {});
// Qwen Code needs a newer Node than farero does.
process.env.PATH = `${process.env.PATH ?? ''}${path.delimiter}${path.join(labNode, 'bin')}`;
await installPinnedRelease(qwenHome, QWEN, {});
