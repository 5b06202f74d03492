import { existsSync } from 'node:fs';
import path from 'node:path';
import type { KnownAgent } from '@farero/agents';
import type { Home } from '@farero/store';
import { findNode } from './find-node.ts';
import { installFromNpm, type InstallProgress } from './npm-install.ts';

/** A program that farero installs from npm. `megabytes` is its size, if it is much smaller than an agent. */
export type Installable = Pick<KnownAgent, 'title' | 'npm' | 'command' | 'node'> & { megabytes?: number };

export function installedProgram(home: Home, agent: Installable): string {
  return path.join(installFolder(home, agent), 'node_modules', '.bin', agent.command[0]);
}

/** `otherwise` ends the hint of a failure. */
export async function installPinnedRelease(
  home: Home,
  agent: Installable,
  progress: InstallProgress,
  otherwise = `, or install it yourself and add it again: npm install -g ${agent.npm.name}@${agent.npm.version}`,
): Promise<void> {
  if (existsSync(installedProgram(home, agent))) return;
  const { npm, megabytes = 450 } = agent;
  const manifest = {
    private: true,
    dependencies: { [npm.name]: npm.version },
    allowScripts: { [npm.name]: true },
  };
  const title = `${npm.name} ${npm.version}`;
  const { path: node } = await findNode(agent);
  const files = { 'package.json': manifest };
  const install = { title, megabytes, folder: installFolder(home, agent), files, node, otherwise };
  await installFromNpm(home, install, progress);
}

function installFolder(home: Home, { command, npm }: Installable): string {
  return path.join(home.agents, `${command[0]}-${npm.version}`);
}
