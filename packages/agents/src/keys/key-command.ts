import { FareroError } from '@farero/base';
import { checkoutPathIn, runProcess, withEnginePath, type Command } from '@farero/sandbox';
import { excerpt } from '../excerpt.ts';
import type { Launch } from '../profiles/profile.ts';
import type { Secret } from './relay.ts';

/** The command may wait for the user to unlock a vault. */
const TIMEOUT_MS = 10 * 60_000;

export interface KeyCommand extends Command {
  /** The setting that names it. */
  name: string;
  /** How long its key is used, unless the server refuses it sooner. */
  lifetimeMs: number;
}

/** A key that the user's command prints. The command runs outside the sandbox, when the key is first needed. */
export function keyFromCommand(
  { name, lifetimeMs, ...command }: KeyCommand,
  launch: Pick<Launch, 'secrets' | 'onExit'>,
): Omit<Secret, 'headers'> {
  const exposed = checkoutPathIn(command);
  if (exposed !== undefined) {
    const message = `${name} runs outside the sandbox and uses ${exposed}, which a writer could change.`;
    throw new FareroError('invalid', 'agent-settings', message, {
      hint: `Move that out of the checkout, and change ${name} to match.`,
    });
  }
  const exit = new AbortController();
  launch.onExit(() => exit.abort());
  let key: Promise<string> | undefined;
  let expiresAt = Infinity;

  async function run(): Promise<string> {
    const env = withEnginePath(command.env);
    const result = await runProcess({ ...command, env, timeoutMs: TIMEOUT_MS, signal: exit.signal });
    const printed = result.stdout.trim();
    if (result.code !== 0 || !/^[ -~]+$/.test(printed))
      throw new Error(`${name} did not print one. ${excerpt(result.stderr.trim(), 500)}`.trim());
    launch.secrets.mask(name, printed);
    return printed;
  }

  return {
    read() {
      if (key !== undefined && Date.now() < expiresAt) return key;
      expiresAt = Infinity;
      key = run();
      key.then(
        () => (expiresAt = Date.now() + lifetimeMs),
        () => (expiresAt = 0),
      );
      return key;
    },
    onRefused: () => void (expiresAt = 0),
  };
}
