import { Option, type Command, type OptionValues } from '@commander-js/extra-typings';
import type { SandboxMode } from '@farero/sdk';
import { count, dollars, each, modelLists, settings } from './values.ts';

export interface WorkspaceFlags {
  base?: string;
  sandbox?: SandboxMode;
}

export interface LimitFlags {
  maxParallel?: number;
  maxTasks?: number;
  maxTokens?: number;
  maxCost?: number;
  timeout?: string;
  idleTimeout?: string;
  maxWait?: string;
}

export interface PlanFlags extends WorkspaceFlags, LimitFlags {
  objective?: string;
  objectiveFile?: string;
  label?: Record<string, string>;
  from?: string;
  simulate?: string | true;
  model?: Record<string, string[]>;
  with?: string[];
  readOnly?: true;
  projectRef?: string;
  allowAll?: true;
  allowHost?: string[];
  worktree?: true;
  setup?: string;
  unattended?: true;
  requireRole?: string[];
  check?: string[];
  resultSchema?: string;
  detach?: true;
  engine?: 'local' | 'temporal';
}

export const RUN = [
  '<RUN>',
  'an id, a unique prefix of one, or last: the latest of this repository',
] as const;
export const FROM = ['--from <SOURCE>', 'use a snapshot of this package, without installing it'] as const;

export const DETACH = ['--detach', 'leave the run to a background process'] as const;
export const ALLOW_HOST = [
  '--allow-host <HOST[:PORT]>',
  'let this run reach a host (repeatable)',
  each,
] as const;
export const MODEL = [
  '--model <ROLE=MODEL[,MODEL]>',
  "a role's models, in order (repeatable)",
  modelLists,
] as const;

export function withWorkspaceFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & WorkspaceFlags> {
  const modes = ['required', 'auto', 'off'] satisfies SandboxMode[];
  command
    .option('--base <REF>', 'the git ref to compare with (default: detected)')
    .addOption(new Option('--sandbox <MODE>', 'whether agents must be confined').choices(modes));
  return command;
}

export function withLimitFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & LimitFlags> {
  command
    .optionsGroup('Limits:')
    .option('--max-parallel <N>', 'tasks at work at one time', count)
    .option('--max-tasks <N>', 'pause at this many tasks', count)
    .option('--max-tokens <N>', 'pause at this many tokens', count)
    .option('--max-cost <USD>', 'pause at this cost', dollars)
    .option('--timeout <DURATION>', 'pause after this much running time, such as 30m')
    .option('--idle-timeout <DURATION>', 'how long an agent may stay silent in a turn')
    .option(
      '--max-wait <DURATION>',
      "wait this long for a model's quota (default: 6h on a terminal or detached, else 0)",
    )
    .optionsGroup('Options:');
  return command;
}

export function withPlanFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & PlanFlags> {
  command
    .addOption(
      new Option('--objective <TEXT>', "replace the template's objective").conflicts('objectiveFile'),
    )
    .option('--objective-file <FILE>', 'read the objective from FILE; - is stdin')
    .option('--label <KEY=VALUE>', 'mark the run, to find and total it by (repeatable)', settings)
    .option(...FROM)
    .option('--simulate [SCRIPT]', 'have a scripted agent play every role, with no model')
    .option(...MODEL)
    .option('--with <SELECTOR>', 'add a role to the run (repeatable)', each)
    .option('--read-only', 'let no role write')
    .option('--project-ref <REF>', 'read farero.json and its files from this git ref');
  withWorkspaceFlags(command)
    .option('--worktree', 'work in a private clone, and bring the changes back as a branch')
    .option('--setup <COMMAND>', 'prepare each private clone, as with npm ci')
    .option(...ALLOW_HOST)
    .option('--allow-all', 'with no sandbox, grant all that a writing role asks for')
    .option(...DETACH)
    .addOption(new Option('--engine <ENGINE>', 'where to run it').choices(['local', 'temporal']))
    .optionsGroup('For scripts and CI:')
    .option('--unattended', 'tell agents that nobody will answer')
    .option('--require-role <ROLE>', 'a role that must report, or all (repeatable)', each)
    .option('--check <COMMAND>', 'a command that must pass at the end (repeatable)', each)
    .option('--result-schema <FILE>', 'a JSON Schema for the result that the root must submit');
  return withLimitFlags(command);
}
