import { FareroError } from '@farero/base';
import type { Confinement } from '../confinement/confinement.ts';
import { baseEnvironment } from '../process/base-environment.ts';
import { withEnginePath } from '../process/engine-path.ts';
import { gitSettingVariables, type Environment } from '../process/environment.ts';
import type { RunResult } from '../process/run-process.ts';
import { execGit, NO_HOOKS, type GitOptions } from './exec-git.ts';

export interface Git {
  cwd: string;
  /** The caller's environment. Only the allow-list is passed on, so a stray `GIT_DIR` has no effect. */
  env: Environment;
  confinement?: Confinement;
  /** Git's own variables, passed as they are. */
  variables?: Record<string, string>;
  /** Settings that override the repository's. */
  settings?: [key: string, value: string][];
}

const FILTER_KEY = /^filter\..*\.(clean|smudge|process|required)$/s;

interface GitIo extends Pick<GitOptions, 'input' | 'encoding' | 'outputFile'> {
  lines?: string[];
}

/** Runs git in English, with an allow-list of variables and with no transport. A failure is a result. */
export function tryGit(git: Git, args: string[], { lines, ...io }: GitIo = {}): Promise<RunResult> {
  return execGit(args, {
    input: lines?.map((line) => `${line}\n`).join(''),
    ...io,
    cwd: git.cwd,
    confinement: git.confinement,
    // They are passed as variables below, because `-c` cannot take every key.
    settings: [],
    env: {
      ...baseEnvironment(withEnginePath(git.env)),
      XDG_CONFIG_HOME: git.env.XDG_CONFIG_HOME,
      LC_ALL: 'C',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_ALLOW_PROTOCOL: '',
      ...gitSettingVariables(git.env, git.settings ?? NO_HOOKS),
      ...git.variables,
    },
  });
}

export async function runGit(git: Git, args: string[], io?: GitIo): Promise<string> {
  const result = await tryGit(git, args, io);
  if (result.code === 0) return result.stdout;
  const message = `git ${args[0] ?? ''} failed in ${git.cwd}: ${gitErrorOf(result)}`;
  throw new FareroError('failed', 'git-failed', message, {
    hint: 'Check that the repository there is whole.',
  });
}

/** For a command that prints one word, such as an id. */
export async function gitValue(git: Git, args: string[], io?: GitIo): Promise<string> {
  return (await runGit(git, args, io)).trim();
}

export async function gitLines(git: Git, args: string[], io?: GitIo): Promise<string[]> {
  return (await runGit(git, args, io)).split('\n').slice(0, -1);
}

/** Sends and reads records that end in NUL. Their paths are raw: see `raw-paths.ts`. */
export async function runRaw(git: Git, args: string[], records: string[] = []): Promise<string[]> {
  return recordsOf(await runGit(git, args, rawIo(records)));
}

export function rawIo(records: string[]): GitIo {
  return {
    input: Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1'),
    encoding: 'latin1',
  };
}

/** The one line that a query prints, or nothing if it has no answer. */
export async function askGit(git: Git, args: string[]): Promise<string | undefined> {
  const { code, stdout } = await tryGit(git, args);
  return code === 0 && stdout !== '' ? stdout.replace(/\n$/, '') : undefined;
}

export function resolveRef(git: Git, ref: string): Promise<string | undefined> {
  return askGit(git, ['rev-parse', '--quiet', '--verify', ref]);
}

/** Undefined when HEAD is detached. */
export function currentBranch(git: Git): Promise<string | undefined> {
  return askGit(git, ['branch', '--show-current']);
}

export function withVariables(git: Git, variables: Record<string, string>): Git {
  return { ...git, variables: { ...git.variables, ...variables } };
}

/** The settings whose keys match a regular expression, in the order git reads them. */
export async function querySettings(git: Git, pattern: string): Promise<[key: string, value: string][]> {
  const { stdout } = await tryGit(git, ['config', '--null', '--get-regexp', pattern]);
  return recordsOf(stdout).map(parseSetting);
}

/** One record of `git config --null`. A key with no value is true. */
export function parseSetting(record: string): [key: string, value: string] {
  const [key = '', ...lines] = record.split('\n');
  return [key, lines.length > 0 ? lines.join('\n') : 'true'];
}

/** Turns every filter off, for commands that read the content of files. `known` are git's settings, if at hand. */
export async function withoutFilters(git: Git, known?: { key: string }[]): Promise<Git> {
  const keys =
    known?.map(({ key }) => key) ?? (await querySettings(git, FILTER_KEY.source)).map(([key]) => key);
  const off = keys.filter((key) => FILTER_KEY.test(key)).map((key): [string, string] => [key, '']);
  return { ...git, settings: [...(git.settings ?? NO_HOOKS), ...off] };
}

export function recordsOf(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

export function gitErrorOf({ stderr, timedOut }: RunResult): string {
  return timedOut ? 'it did not finish' : (stderr.trim().split('\n')[0] ?? '').replace(/^fatal: /, '');
}
