/** A read-only role runs these without asking, because at level `copy` all its requests are refused. */
export const READ_ONLY_GIT_COMMANDS = [
  'diff',
  'log',
  'show',
  'status',
  'blame',
  'ls-files',
  'merge-base',
  'rev-parse',
];

/** A prefix of `--output`, which makes those commands write a file. */
export const OUTPUT_OPTION = '--ou';

/** These can redirect output, or disguise that option. */
export const UNSAFE_SHELL_CHARS = ['>', '$', '`', '\\', '{', "'", '"'];
