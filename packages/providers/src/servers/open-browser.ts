import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { leadsIntoCheckout, type SandboxPolicy } from '@farero/sandbox';
import type { Home } from '@farero/store';
import type { Browser } from '../browser/browser.ts';
import type { ServerChannel } from './channel.ts';
import { openProcess } from './open-process.ts';

/** This tool is withheld: it runs any program as the user, without a permission request. */
export const UNSAFE_BROWSER_TOOL = 'browser_run_code_unsafe';

/** Chromium asks Google for some components even with updates off. With this address it sends no request. */
const CONFIG = { browser: { launchOptions: { args: ['--component-updater=url-source=about:blank'] } } };

/**
 * Starts Playwright's server, which starts the browser at its first call, with background networking off. It gets the
 * network of the role's `policy`, but not the workspace, unless the browser's program is in the checkout.
 */
export async function openBrowser(
  home: Home,
  { server, executable }: Browser,
  output: string,
  policy: SandboxPolicy | undefined,
): Promise<ServerChannel> {
  await mkdir(output, { recursive: true, mode: 0o700 });
  // Written anew, since an earlier browser could write to this folder.
  const config = path.join(output, '.config.json');
  await rm(config, { recursive: true, force: true });
  await writeFile(config, JSON.stringify(CONFIG), { flag: 'wx' });
  // Chromium's own sandbox cannot start as root, nor inside Seatbelt.
  const isSandboxable = process.getuid?.() !== 0 && !(policy && process.platform === 'darwin');
  const args = [
    ...['--executable-path', executable, '--config', config, '--headless', '--isolated'],
    isSandboxable ? '--sandbox' : '--no-sandbox',
    // Without roots, a file that the agent names goes to the working folder and not to the workspace.
    ...['--ignore-roots', '--output-dir', output, '--file-paths', 'absolute'],
    // A page could add tools of its own.
    '--no-webmcp',
  ];
  const own = policy && {
    user: policy.user,
    // With no view it would get the live checkout, whose ignored files a frozen copy leaves out.
    view:
      policy.view && leadsIntoCheckout(policy, executable)
        ? { ...policy.view, access: 'read' as const }
        : undefined,
    programs: [server, executable],
    readable: [],
    writable: [output],
    hidden: policy.hidden,
    // Playwright then sends loopback to the proxy too, which is how it reaches the task's own pages.
    network: { ...policy.network, proxyVariable: 'PLAYWRIGHT_MCP_PROXY_SERVER' },
  };
  // Keeps Chromium away from the user's own profile and certificates, even without a sandbox.
  const env = { HOME: path.join(output, '.home') };
  return openProcess(home, own, { command: process.execPath, args: [server, ...args], cwd: output, env });
}
