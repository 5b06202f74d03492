/* eslint-disable @typescript-eslint/explicit-function-return-type -- A written type would hide a misspelt flag. */
import { Option, type Command, type OptionValues } from '@commander-js/extra-typings';
import { count, dollars, each, modelLists, settings } from './values.ts';

/** The flags that a function below adds, as commander's typings infer them from the definitions. */
type FlagsOf<Add extends (command: Command) => { opts(): unknown }> = ReturnType<ReturnType<Add>['opts']>;

export type LimitFlags = FlagsOf<typeof withLimitFlags<[], Record<never, never>>>;
export type StartFlags = FlagsOf<typeof withStartFlags>;
export type SelectionFlags = FlagsOf<typeof withSelectionFlags>;

/** For flags that are passed on by spreading them. With `satisfies`, a name that `Options` lacks is a type error. */
export type NamesIn<Flags, Options> = Record<Exclude<keyof Flags, keyof Options>, never>;

export const PACKAGE = ['<NAME>', 'an installed package'] as const;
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

export const LABEL = [
  '--label <KEY=VALUE>',
  'mark the run, to find and total it by (repeatable)',
  settings,
] as const;
export const SIMULATE = [
  '--simulate [SCRIPT]',
  'have a scripted agent play every role, with no model',
] as const;
export const WITH = ['--with <SELECTOR>', 'add a role to the run (repeatable)', each] as const;
export const SETUP = ['--setup <COMMAND>', 'prepare each private clone, as with npm ci'] as const;
export const UNATTENDED = ['--unattended', 'tell agents that nobody will answer'] as const;
export const CHECK = ['--check <COMMAND>', 'a command that must pass at the end (repeatable)', each] as const;

export const BASE = ['--base <REF>', 'the git ref to compare with (default: detected)'] as const;
export const SANDBOX = new Option('--sandbox <MODE>', 'whether agents must be confined').choices([
  'required',
  'auto',
  'off',
]);

export function withLimitFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) {
  return command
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
}

/** The flags of `workflows start`, `workflows plan` and `roles run`. `start-options.ts` passes them to the API. */
export function withStartFlags(command: Command) {
  const withFlags = command
    .addOption(
      new Option('--objective <TEXT>', "replace the template's objective").conflicts('objectiveFile'),
    )
    .option('--objective-file <FILE>', 'read the objective from FILE; - is stdin')
    .option(...LABEL)
    .option(...FROM)
    .option(...SIMULATE)
    .option(...MODEL)
    .option(...WITH)
    .option('--plugin <NAME>', "add an installed package's skills, commands and servers (repeatable)", each)
    .option('--read-only', 'let no role write')
    .option('--project-ref <REF>', 'read farero.json and its files from this git ref')
    .option('--pr <N|URL>', 'work on this pull request, with the settings of its base')
    .option('--head <REF>', 'work on this commit, and leave the checkout alone')
    .option(...BASE)
    .addOption(SANDBOX)
    .option('--worktree', 'work in a private clone, and bring the changes back as a branch')
    .option(...SETUP)
    .option(...ALLOW_HOST)
    .option('--allow-all', 'with no sandbox, grant all that a writing role asks for')
    .option(...DETACH)
    .addOption(new Option('--engine <ENGINE>', 'where to run it').choices(['local', 'temporal']))
    .optionsGroup('For scripts and CI:')
    .option(...UNATTENDED)
    .option('--require-role <ROLE>', 'a role that must report, or all (repeatable)', each)
    .option(...CHECK)
    .option('--findings', 'have agents record findings, also if the template does not')
    .addOption(
      new Option('--fail-on <SEVERITY>', 'exit 1 if a finding this serious stands').choices([
        'critical',
        'high',
        'medium',
        'low',
      ]),
    )
    .option('--post', 'post the findings to the pull request when the run ends')
    .option('--result-schema <FILE>', 'a JSON Schema for the result that the root must submit');
  return withLimitFlags(withFlags);
}

export function withSelectionFlags(command: Command) {
  return command
    .option('--here', 'only runs of this repository')
    .option('--status <STATUS>', 'only runs with this status, such as running or failed')
    .option('--workflow <WORKFLOW>', 'only runs of this template or package')
    .option('--label <KEY=VALUE>', 'only runs with this label (repeatable)', settings)
    .option('--since <WHEN>', 'only runs started since then, such as 7d or 2026-03-31')
    .option('--until <WHEN>', 'only runs started before then')
    .option('--search <TEXT>', 'only runs with these words in their id, objective, reports or failures')
    .option('--engine <ENGINE>', 'only local runs, or all of those on temporal');
}
