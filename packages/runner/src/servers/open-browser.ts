import { mkdir } from 'node:fs/promises';
import { programFolders, type Confinement } from '@farero/sandbox';
import type { Browser } from '../providers/browser.ts';
import type { Link } from './link.ts';
import { openProcess } from './open-process.ts';

/** It runs any program as the user, which a role without a sandbox would have to ask for. */
export const UNSAFE_BROWSER_TOOL = 'browser_run_code_unsafe';

/** Starts Playwright's server, which starts the browser at its first call, with background networking off. */
export async function openBrowser(
  { server, executable }: Browser,
  output: string,
  confinement: Confinement | undefined,
): Promise<Link> {
  await mkdir(output, { recursive: true, mode: 0o700 });
  // Chromium's own sandbox cannot start as root, nor inside Seatbelt.
  const isSandboxable = process.getuid?.() !== 0 && !(confinement && process.platform === 'darwin');
  const args = [
    ...['--executable-path', executable, '--headless', '--isolated'],
    isSandboxable ? '--sandbox' : '--no-sandbox',
    // Without roots, a file that the agent names goes to the working folder and not to the workspace.
    ...['--ignore-roots', '--output-dir', output, '--file-paths', 'absolute'],
    // A page could add tools of its own.
    '--no-webmcp',
  ];
  return openProcess((temporary) => ({
    command: process.execPath,
    args: [server, ...args],
    cwd: output,
    env: { HOME: temporary },
    confinement: confinement && {
      hidden: confinement.hidden,
      writable: [output],
      readable: programFolders([process.execPath, server, executable]),
    },
  }));
}
