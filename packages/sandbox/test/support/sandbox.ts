import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe } from 'vitest';
import { hasSandbox } from '../../../../tools/testing/sandbox.ts';
import { openScratch, startConfined, UserEnvironment } from '../../src/index.ts';
import { env, temporaryFolder } from './files.ts';

/** `describe`, for tests that need a working sandbox. */
export const describeSandboxed = describe.runIf(hasSandbox);

/** Runs a script in a workspace under a policy, as a role would. `more` is the rest of the policy. */
export async function sealedShell(script, view, more = {}) {
  const cwd = view?.workspace.path ?? '/';
  const user = new UserEnvironment(cwd, more.env ?? env);
  const policy = { user, view, readable: [], writable: [], hidden: [], network: { hosts: [] }, ...more };
  const scratch = await openScratch(join(temporaryFolder(), 'scratch'));
  const running = await startConfined(policy, scratch, {
    command: 'sh',
    args: ['-c', script],
    cwd,
    env: user.env,
  });
  running.stdin.end();
  const [stdout, stderr, { code }] = await Promise.all([
    text(running.stdout),
    text(running.stderr),
    running.exited,
  ]);
  await running.stop();
  return { stdout, stderr, code };
}
