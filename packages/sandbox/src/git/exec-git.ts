// The only file of farero that starts git. Each caller chooses the variables that its git may see.
import { findEngineProgram, withEnginePath } from '../process/engine-path.ts';
import type { Environment } from '../process/environment.ts';
import { runProcess, type RunOptions, type RunResult } from '../process/run-process.ts';

/** A repository's settings can name hooks and a file system monitor. These keep git from running them. */
export const NO_HOOKS: [string, string][] = [
  ['core.hooksPath', '/dev/null'],
  ['core.fsmonitor', 'false'],
];

/** A named pipe planted in place of a file would block git for ever. */
const GIT_TIMEOUT_MS = 10 * 60_000;
/** A kill in one of these would leave a lock file or half an object in the person's repository. */
const REPOSITORY_WRITES = ['update-ref', 'symbolic-ref', 'unpack-objects'];
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', SSH_ASKPASS_REQUIRE: 'never' };
/** These are set when a git hook calls farero, and would point git at the hook's repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|SHALLOW_FILE|GRAFT_FILE|QUARANTINE_PATH|DEFAULT_HASH|.*OBJECT_DIRECTOR.*)$/;

export interface GitOptions extends Omit<RunOptions, 'command' | 'args'> {
  /** Passed with `-c`. Default: `NO_HOOKS`. */
  settings?: [key: string, value: string][];
  /** Receives stdout. Git writes in small pieces, which makes a long output slow to read from a pipe. */
  outputFile?: string;
}

export function hasGit(env: Environment): boolean {
  return findEngineProgram('git', env) !== undefined;
}

/** Runs a git that no checkout can have supplied. It rejects only if git cannot start: see `hasGit`. */
export function execGit(args: string[], options: GitOptions): Promise<RunResult> {
  const { outputFile } = options;
  const call = prepareCall(args, options);
  if (outputFile === undefined) return runProcess(call);
  return runProcess({
    ...call,
    command: '/bin/sh',
    args: ['-c', 'exec git "$@" >"$0"', outputFile, ...call.args],
  });
}

/**
 * As `execGit`, for a command that may need the user's login. Git is then a plain child process, because `runProcess`
 * would take it off the terminal, and would kill a credential cache that it leaves running.
 */
export async function execGitWithLogin(
  gitArgs: string[],
  options: Pick<GitOptions, 'cwd' | 'env'>,
): Promise<RunResult> {
  const kept = Object.entries(options.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const { command, args, cwd, env, timeoutMs } = prepareCall(gitArgs, {
    cwd: options.cwd,
    env: Object.fromEntries(kept),
  });
  const canPrompt = process.stdin.isTTY && process.stderr.isTTY;
  const { execa } = await import('execa');
  const result = await execa(command, args, {
    cwd,
    env: canPrompt ? env : { ...env, ...NO_PROMPTS },
    extendEnv: false,
    // In a session of its own, ssh finds no terminal to ask on.
    detached: !canPrompt,
    input: '',
    timeout: timeoutMs,
    reject: false,
  });
  const { exitCode = null, signal = null, stdout, isMaxBuffer, timedOut } = result;
  const stderr = result.stderr || (result.originalMessage ?? '');
  return { code: exitCode, signal, stdout, stderr, truncated: isMaxBuffer, timedOut };
}

function prepareCall(args: string[], { settings = NO_HOOKS, ...options }: GitOptions): RunOptions {
  return {
    timeoutMs: GIT_TIMEOUT_MS,
    maxOutputBytes: Infinity,
    outlivesEngine: REPOSITORY_WRITES.includes(args[0] ?? ''),
    ...options,
    command: 'git',
    args: [...settings.flatMap(([key, value]) => ['-c', `${key}=${value}`]), ...args],
    env: withEnginePath(options.env),
  };
}
