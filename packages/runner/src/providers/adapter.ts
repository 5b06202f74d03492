import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { KnownAgent } from '@farero/agents';
import { FareroError, messageOf } from '@farero/base';
import { createHome, type Home } from '@farero/store';
import { findNode } from './node.ts';

const PROGRESS_EVERY_MS = 5000;

/** A program that farero installs from npm. `megabytes` is its size, if it is much smaller than an agent. */
export type Installable = Pick<KnownAgent, 'title' | 'npm' | 'command' | 'node'> & { megabytes?: number };

export interface InstallProgress {
  onProgress?: (text: string) => void;
  signal?: AbortSignal;
}

/** Where the pinned release of an agent is, once installed. */
export function adapterProgram(home: Home, agent: Installable): string {
  return path.join(adapterFolder(home, agent), 'node_modules', '.bin', agent.command[0]);
}

/** Installs the pinned release under the home folder, whole or not at all. `otherwise` ends a failure's hint. */
export async function installAdapter(
  home: Home,
  agent: Installable,
  progress: InstallProgress,
  otherwise = `, or install it yourself and add it again: npm install -g ${agent.npm.name}@${agent.npm.version}`,
): Promise<void> {
  if (existsSync(adapterProgram(home, agent))) return;
  const node = await findNode(agent);
  const folder = adapterFolder(home, agent);
  createHome(home);
  await mkdir(path.dirname(folder), { recursive: true });
  const draft = await mkdtemp(path.join(home.scratch, 'agent-'));
  try {
    progress.onProgress?.(
      `Installing ${agent.npm.name} ${agent.npm.version} into ${folder}. It takes up to ${agent.megabytes ?? 450} MB.`,
    );
    await runNpm(draft, agent, path.dirname(node.path), progress);
    await rename(draft, folder);
  } catch (cause) {
    progress.signal?.throwIfAborted();
    // Another command may have got there first.
    if (existsSync(adapterProgram(home, agent))) return;
    throw new FareroError(
      'failed',
      'install-failed',
      `${agent.title} could not be installed. ${messageOf(cause)}`,
      {
        hint: `Check that npm can reach its registry${otherwise}`,
        cause,
      },
    );
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

function adapterFolder(home: Home, { command, npm }: Installable): string {
  return path.join(home.folder, 'agents', `${command[0]}-${npm.version}`);
}

async function runNpm(
  cwd: string,
  { npm }: Installable,
  nodeFolder: string,
  { onProgress, signal }: InstallProgress,
): Promise<void> {
  const manifest = {
    private: true,
    dependencies: { [npm.name]: npm.version },
    allowScripts: { [npm.name]: true },
  };
  await writeFile(path.join(cwd, 'package.json'), JSON.stringify(manifest));
  const { execa } = await import('execa');
  const flags = ['--global=false', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=http'];
  // npm picks releases that suit the Node it runs on.
  const env = { PATH: `${nodeFolder}${path.delimiter}${process.env.PATH ?? ''}` };
  const install = execa('npm', ['install', '--prefix', cwd, ...flags], {
    cwd,
    env,
    stdin: 'ignore',
    cancelSignal: signal,
    reject: false,
  });

  let fetched = 0;
  const timer = setInterval(
    () => onProgress?.(`Still installing: ${fetched} requests done.`),
    PROGRESS_EVERY_MS,
  );
  try {
    for await (const line of install.iterable({ from: 'stderr' }))
      if (line.startsWith('npm http')) fetched += 1;
    const { failed, stderr, shortMessage } = await install;
    const errors = stderr.split('\n').filter((line) => line.startsWith('npm error'));
    if (failed) throw new Error(errors.slice(0, 4).join('\n') || shortMessage);
  } finally {
    clearInterval(timer);
  }
}
